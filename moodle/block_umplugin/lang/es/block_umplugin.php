<?php
/**
 * Spanish strings, model-translated.
 *
 * @package block_umplugin
 * @license https://www.gnu.org/copyleft/gpl.html GNU GPL v3 or later
 */

$string['cachedef_outage'] = 'Última vez que el servicio no respondió';
$string['checksettings'] = 'Comprobar la conexión';
$string['connected'] = 'El servicio responde y acepta el secreto.';
$string['dashboardcourses'] = 'Cursos en el Área personal';
$string['dashboardcourses_desc'] = 'Cuántos cursos muestra el bloque en el Área personal, empezando por el último visitado.';
$string['digestsubject'] = 'Novedades en tus cursos';
$string['digesttask'] = 'Enviar al profesorado su resumen semanal';
$string['messageprovider:digest'] = 'Resumen semanal de tus cursos';
$string['notconfigured'] = 'Introduce la dirección del servicio y su secreto.';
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
$string['title'] = 'Analítica del aprendizaje';
$string['umplugin:addinstance'] = 'Añadir un bloque de analítica del aprendizaje';
$string['umplugin:configure'] = 'Cambiar las opciones de analítica del aprendizaje de un curso';
$string['umplugin:myaddinstance'] = 'Añadir un bloque de analítica del aprendizaje al Área personal';
$string['umplugin:viewclass'] = 'Ver la analítica del aprendizaje de los estudiantes';
$string['umplugin:viewown'] = 'Ver la propia analítica del aprendizaje';
$string['unavailable'] = 'La analítica del aprendizaje no está disponible ahora. Inténtalo de nuevo en unos minutos.';
$string['unreachable'] = 'El servicio no responde en esta dirección. Inicia <code>umplugin serve</code> o corrige la dirección.';
$string['wrongsecret'] = 'El servicio rechaza el token. Introduce el secreto con el que se inició y comprueba que ambos relojes están en hora.';
