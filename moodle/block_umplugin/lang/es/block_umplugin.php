<?php
// This file is part of Moodle - https://moodle.org/
//
// Moodle is free software: you can redistribute it and/or modify
// it under the terms of the GNU General Public License as published by
// the Free Software Foundation, either version 3 of the License, or
// (at your option) any later version.
//
// Moodle is distributed in the hope that it will be useful,
// but WITHOUT ANY WARRANTY; without even the implied warranty of
// MERCHANTABILITY or FITNESS FOR A PARTICULAR PURPOSE.  See the
// GNU General Public License for more details.
//
// You should have received a copy of the GNU General Public License
// along with Moodle.  If not, see <https://www.gnu.org/licenses/>.

/**
 * Spanish strings, model-translated.
 *
 * @package block_umplugin
 * @copyright 2027 The umplugin authors
 * @license https://www.gnu.org/copyleft/gpl.html GNU GPL v3 or later
 */

$string['cachedef_outage'] = 'Última vez que el servicio no respondió';
$string['categories'] = 'Categorías';
$string['categories_desc'] = 'Sus cursos, y los de sus subcategorías, se analizan desde la próxima ejecución y tienen Analítica del aprendizaje en su navegación. También cualquier curso al que un profesor añada el bloque.';
$string['checksettings'] = 'Comprobar la conexión';
$string['dashboardcourses'] = 'Cursos en el Área personal';
$string['dashboardcourses_desc'] = 'Cuántos cursos muestra el bloque en el Área personal, empezando por el último visitado.';
$string['digestsubject'] = 'Novedades en tus cursos';
$string['digesttask'] = 'Enviar al profesorado su resumen semanal';
$string['event:class_viewed'] = 'Analíticas de la clase vistas';
$string['event:courses_viewed'] = 'Analíticas de varios cursos vistas';
$string['event:data_downloaded'] = 'Analíticas descargadas';
$string['event:message_sent'] = 'Mensaje enviado desde las analíticas';
$string['event:options_updated'] = 'Opciones de las analíticas actualizadas';
$string['event:record_updated'] = 'Ficha de analíticas de un estudiante actualizada';
$string['event:student_viewed'] = 'Analíticas de un estudiante vistas';
$string['messageprovider:digest'] = 'Resumen semanal de tus cursos';
$string['notconfigured'] = 'Introduce la dirección del servicio y su secreto.';
$string['oncourses'] = 'Mostrar el bloque en estos cursos';
$string['oncourses_desc'] = 'Lo coloca una sola vez para todas sus páginas de curso. Si no se elige ninguna categoría, son todos los cursos del sitio.';
$string['ondashboards'] = 'Mostrar el bloque en todas las Áreas personales';
$string['ondashboards_desc'] = 'Así los estudiantes ven qué tienen pendiente y atrasado en todos sus cursos.';
$string['pagetimeout'] = 'Tiempo límite de las páginas completas (segundos)';
$string['pagetimeout_desc'] = 'Cuánto espera al servicio una página completa, una descarga o una solicitud de privacidad.';
$string['pluginname'] = 'Analítica del aprendizaje (umplugin)';
$string['portlettimeout'] = 'Tiempo límite del bloque (milisegundos)';
$string['portlettimeout_desc'] = 'Cuánto espera al servicio la página del curso antes de mostrar un aviso en su lugar.';
$string['privacy:metadata:digestsent'] = 'Cuándo recibió el usuario el último resumen semanal.';
$string['privacy:metadata:messages'] = 'Los mensajes del profesorado a los estudiantes y los resúmenes semanales pasan por la mensajería de Moodle.';
$string['privacy:metadata:service'] = 'El servicio umplugin, gestionado por este sitio, guarda un modelo de cómo trabaja cada estudiante en un curso.';
$string['privacy:metadata:service:activity'] = 'Cuándo abrió el usuario cada actividad, publicó, respondió o entregó un trabajo. No se guardan el texto de los mensajes ni las direcciones IP.';
$string['privacy:metadata:service:history'] = 'Cuándo escribió el profesorado al usuario y con qué plantilla, otros contactos, notas, tareas eximidas y si se le apartó de la lista. No se guarda el texto de los mensajes.';
$string['privacy:metadata:service:identity'] = 'El identificador, el nombre, el rol y los grupos del usuario.';
$string['privacy:metadata:service:results'] = 'Calificaciones, el estado de cada tarea y lo que se calcula a partir de la actividad: colaboración, hábitos, motivos de atención y recomendaciones.';
$string['privacy:metadata:service:signals'] = 'El tiempo de lectura, los desplazamientos y las impresiones en páginas y libros, si el sitio los ha activado.';
$string['privacy:metadata:service:typed'] = 'Respuestas al cuestionario, valoraciones, objeciones y sus respuestas, etiquetas del profesorado y las plantillas propias de cada docente.';
$string['privacyfailed'] = 'El servicio umplugin no completó la solicitud de privacidad (estado HTTP {$a}). Comprueba la conexión en los ajustes del bloque y repite la solicitud.';
$string['retryafter'] = 'Pausa tras un fallo (segundos)';
$string['retryafter_desc'] = 'Si el servicio no responde, las páginas de curso muestran el aviso de inmediato durante este tiempo.';
$string['secret'] = 'Secreto';
$string['secret_desc'] = 'El secreto con el que se inició el servicio, de su archivo de ajustes o de UMPLUGIN_SECRET.';
$string['serviceurl'] = 'Dirección del servicio';
$string['serviceurl_desc'] = 'Dónde encuentra este servidor a <code>umplugin serve</code>. Los navegadores nunca se conectan a él. Usa https si está en otra máquina.';
$string['signals'] = 'Recoger señales de lectura';
$string['signals_desc'] = 'Contar cuánto tiempo tiene cada estudiante a la vista una página o un libro, cuántas veces se desplaza y si lo imprime. Cada estudiante ve estos recuentos en su modelo. Avísales antes de activarlo.';
$string['signalsperminute'] = 'Informes de lectura por minuto';
$string['signalsperminute_desc'] = 'Cuántos informes de señales de lectura se aceptan de una sesión en un minuto.';
$string['status'] = 'Estado de la analítica del aprendizaje';
$string['status:checked'] = 'Al día a fecha de';
$string['status:failed'] = 'Con error';
$string['status:lastrun'] = 'La última ejecución terminó el {$a->time}. Cursos al día: {$a->fresh}.';
$string['status:norun'] = 'El servicio responde y acepta el secreto, pero aún no ha terminado ninguna ejecución.';
$string['status:overdue'] = 'No ha terminado ninguna ejecución desde el {$a->time}. Revise la tarea cron de umplugin.';
$string['status:stale'] = 'Desactualizado';
$string['status:troubles'] = 'Cursos con error: {$a->failed}; desactualizados: {$a->stale}; aún sin analizar: {$a->waiting}.';
$string['status:versions'] = 'Las versiones no coinciden: el bloque es {$a->block}, el servicio {$a->service} y la última ejecución {$a->run}. Termine la actualización y reinicie el servicio.';
$string['status:waiting'] = 'Aún sin analizar';
$string['title'] = 'Analítica del aprendizaje';
$string['umplugin:addinstance'] = 'Añadir un bloque de analítica del aprendizaje';
$string['umplugin:configure'] = 'Cambiar las opciones de analítica del aprendizaje de un curso';
$string['umplugin:myaddinstance'] = 'Añadir un bloque de analítica del aprendizaje al Área personal';
$string['umplugin:viewclass'] = 'Ver la analítica del aprendizaje de los estudiantes';
$string['umplugin:viewcourses'] = 'Ver la analítica del aprendizaje de varios cursos';
$string['umplugin:viewown'] = 'Ver la propia analítica del aprendizaje';
$string['unavailable'] = 'La analítica del aprendizaje no está disponible ahora. Inténtalo de nuevo en unos minutos.';
$string['unreachable'] = 'El servicio no responde en esta dirección. Inicia <code>umplugin serve</code> o corrige la dirección.';
$string['wholesite'] = 'Todo el sitio';
$string['wrongsecret'] = 'El servicio rechaza el token. Introduce el secreto con el que se inició y comprueba que ambos relojes están en hora.';
