"""Moodle's names for its activities and commonest events, for logs that have no Description."""

import html
import re

from umplugin.sources.files.labels import fold, lookup

_KINDS = lookup(
    {
        "course": "Course|Curso|Cours|Kurs|Corso|Curs|Disciplina|Cursus|Kurssi|Kurz|Курс|课程|コース|Kursus"
        "|Μάθημα|강좌|المقرر",
        "forum": "Forum|Foro|Foorumi|Keskustelualue|Форум|Φόρουμ|讨论区|フォーラム|منتدى|포럼",
        "quiz": "Quiz|Test|Teste|Cuestionario|Examen|Questionário|Qüestionari|Tentti|Тест|测验|小テスト"
        "|Sınav|Kuis|Κουίζ|퀴즈|اختبار",
        "assign": "Assignment|Tarea|Tarefa|Trabalho|Devoir|Aufgabe|Compito|Tasca|Opdracht|Tehtävä|Zadanie"
        "|Задание|Завдання|作业|課題|Ödev|Tugas|Inlämningsuppgift|Ανάθεση εργασίας|과제|واجب",
        "resource": "File|Archivo|Arquivo|Ficheiro|Fichier|Datei|Fitxer|Recurso|Risorsa|Bestand|Tiedosto"
        "|Plik|Файл|文件|ファイル|Dosya|Berkas|Fil|Fișier|Αρχείο|파일|ملف",
        "page": "Page|Página|Textseite|Sivu|Strona|Страница|Сторінка|网页|ページ|Sayfa|Halaman|Sida|Σελίδα"
        "|صفحة",
        "url": "URL|Link/URL|Гиперссылка|Διεύθυνση URL|网页地址",
        "book": "Book|Libro|Livro|Livre|Buch|Llibre|Boek|Kirja|Książka|Книга|Kitap|Buku|Bok|Βιβλίο|图书"
        "|ブック|كتاب",
        "folder": "Folder|Carpeta|Pasta|Dossier|Verzeichnis|Cartella|Kansio|Папка|Map|Mapp|Klasör|Φάκελος"
        "|文件夹|フォルダ|مجلد",
        "label": "Label|Text and media area|Etiqueta|Área de texto y medios|Étiquette|Zone texte et média"
        "|Textfeld|Text- und Medienfeld|Etichetta|Rótulo|Пояснение",
        "feedback": "Feedback|Inquérito|Retroacció|Обратная связь|Encuesta|Pesquisa|フィードバック|反馈",
        "choice": "Choice|Consulta|Sondage|Abstimmung|Scelta|Escolha|Опрос",
        "glossary": "Glossary|Glosario|Glossário|Glossaire|Glossar|Glossari|Глоссарий",
        "lesson": "Lesson|Lección|Lição|Leçon|Lektion|Lezione|Lliçó|Лекция",
        "wiki": "Wiki|Вики",
        "attendance": "Attendance|Asistencia|Présence|Anwesenheit|Presenze|Presença|Посещаемость",
        "workshop": "Workshop|Taller|Atelier|Gegenseitige Beurteilung",
        "chat": "Chat",
        "zoom": "Zoom meeting",
    }
)

# "mod_*" stands for the activity's own module.
_EVENTS = lookup(
    {
        "core/course_viewed": "Course viewed|Curso visto|Cours consulté|Kurs angezeigt|Visualizzato corso"
        "|Curs vist|Disciplina visualizada|Curso visualizado|Курс просмотрен|Visualizzazione corso",
        "core/section_viewed": "Section viewed|Sección vista|Section consultée|Abschnitt angezeigt",
        "mod_*/course_module_viewed": "Course module viewed|Módulo de curso visto|Module de cours consulté"
        "|Kursmodul angezeigt|Visualizzato modulo corso|Mòdul de curs vist|Módulo de disciplina visualizado"
        "|Módulo do curso visualizado|Модуль курса просмотрен|Visualizzazione modulo corso",
        "mod_book/chapter_viewed": "Chapter viewed|Capítulo visto|Chapitre consulté|Kapitel angezeigt",
        "booktool_print/book_printed": "Book printed|Chapter printed|Libro impreso|Livre imprimé",
        "mod_forum/discussion_viewed": "Discussion viewed|Tema visto|Discussion consultée|Thema angezeigt"
        "|Visualizzata discussione|Discussão visualizada|S'ha mostrat el debat|Visualizzazione discussione",
        "mod_forum/discussion_created": "Discussion created|Tema creado|Discussion créée|Thema angelegt"
        "|Creata discussione|Discussão criada|S'ha creat el debat|Creazione discussione",
        "mod_forum/post_created": "Post created|Mensaje creado|Message créé|Beitrag angelegt"
        "|Creato intervento|Tópico criado|Post criado|S'ha creat el missatge|Creazione intervento",
        "mod_forum/post_updated": "Post updated|Post deleted|Discussion updated|Mensaje actualizado"
        "|Message modifié|Beitrag aktualisiert|Aggiornato intervento|Aggiornamento intervento"
        "|Tópico atualizado|Post atualizado",
        "mod_forum/assessable_uploaded": "Some content has been posted|Algún contenido ha sido publicado"
        "|Contenu posté|Inhalte wurden bereitgestellt|Inserito intervento nel forum"
        "|Foi publicado algum conteúdo|Algum conteúdo foi publicado|S'han publicat alguns continguts",
        "mod_forum/discussion_subscription_created": "Discussion subscription created|Subscription created"
        "|Discussion subscription deleted|Subscription deleted",
        "mod_forum/course_searched": "Course searched|Curso buscado|Cours recherché|Kurs durchsucht",
        "mod_quiz/attempt_started": "Quiz attempt started|Ha comenzado el intento"
        "|Tentative de test commencée|Testversuch gestartet|Avvio tentativo quiz",
        "mod_quiz/attempt_viewed": "Quiz attempt viewed|Quiz attempt summary viewed",
        "mod_quiz/attempt_updated": "Quiz attempt updated|Quiz attempt auto-saved"
        "|Intento de cuestionario actualizado|Intento de cuestionario guardado automáticamente"
        "|Tentative de test modifiée|Tentative de test enregistrée automatiquement|Testversuch aktualisiert"
        "|Testversuch automatisch gespeichert|Aggiornamento tentativo quiz"
        "|Salvataggio automatico del tentativo quiz|Tentativa do teste atualizada"
        "|Tentativa do teste guardada automaticamente",
        "mod_quiz/attempt_submitted": "Quiz attempt submitted|Intento enviado|Tentative de test envoyée"
        "|Testversuch eingereicht|Inviato tentativo quiz|Tentativa de Teste submetida"
        "|Consegna tentativo quiz|Tentativa de resposta ao teste submetida",
        "mod_quiz/attempt_reviewed": "Quiz attempt reviewed|Intento del cuestionario revisado"
        "|Tentative de test relue|Effettuata revisione tentativo quiz|Tentativa de Teste revista"
        "|Testversuch überprüft|Revisione tentativo quiz|Tentativa de resposta ao teste revista",
        "mod_quiz/attempt_preview_started": "Quiz attempt preview started",
        "mod_assign/assessable_submitted": "A submission has been submitted|Se ha enviado una entrega"
        "|Travail de devoir remis|Eine Lösung wurde abgegeben|Effettuata una consegna|Consegna compito"
        "|Enviada uma submissão do trabalho",
        "mod_assign/statement_accepted": "The user has accepted the statement of the submission",
        "mod_assign/feedback_viewed": "Feedback viewed|Retroalimentación vista|Feedback consulté"
        "|Feedback angezeigt|Visualizzato commento|Comentários visualizados",
        "mod_assign/submission_graded": "The submission has been graded|Se ha calificado el envío"
        "|Travail de devoir évalué|Die Lösung wurde bewertet|Valutata una consegna|A submissão foi avaliada"
        "|Valutazione consegna",
        "mod_assign/grading_table_viewed": "Grading table viewed|Tableau d'évaluation consulté"
        "|Table d'évaluation consultée|Bewertungstabelle angezeigt|Grading form viewed"
        "|Visualización de las Calificaciones",
        "mod_feedback/response_submitted": "Response submitted|Respuesta enviada|Réponse remise"
        "|Antwort abgegeben|Inviate risposte|Resposta submetida",
        "gradereport_user/grade_report_viewed": "Grade user report viewed|Grade overview report viewed"
        "|Informe de notas de usuario visto|Rapport d'évaluation utilisateur consulté"
        "|Bewertungsübersicht angezeigt|Visualizzata scheda individuale",
        "core/user_list_viewed": "User list viewed|Lista de usuarios vista|Liste d'utilisateurs consultée"
        "|Nutzerliste angezeigt|Visualizzato elenco utenti",
        "core/user_profile_viewed": "User profile viewed|Perfil de usuario visto|Profil utilisateur consulté"
        "|Nutzerprofil angezeigt|Visualizzato profilo utente",
        "core/user_graded": "User graded|Usuario calificado|Utilisateur évalué|Nutzer/in bewertet"
        "|Valutato utente|Utilizador avaliado|Valutazione utente",
        "core/grade_item_updated": "Grade item updated|Élément d'évaluation modifié",
        "core/course_module_completion_updated": "Course activity completion updated"
        "|Course module completion updated",
        "core/comment_created": "Comment created",
        "core/course_module_updated": "Course module updated|Course module created|Course updated"
        "|Módulo de curso actualizado|Module de cours modifié|Kursmodul aktualisiert"
        "|Aggiornamento modulo corso",
        "core/course_section_updated": "Course section updated|Section de cours modifiée"
        "|Sección de curso actualizado|Kursabschnitt aktualisiert",
        "core/course_reset_ended": "Course reset ended|Reinicio de curso finalizado|Kursrücksetzung beendet"
        "|Réinitialisation de cours terminée|Terminato reset corso|Fine reset corso"
        "|Reinicialização da disciplina concluída",
        "core/user_enrolment_created": "User enrolled in course|Utilisateur inscrit dans un cours"
        "|Usuario matriculado en el curso|Nutzer/in in Kurs eingeschrieben|Iscrizione utente al corso"
        "|Utilizador inscrito na disciplina",
        "core/user_enrolment_updated": "User enrolment updated|Matriculación del usuario actualizada"
        "|Inscription d'utilisateur modifiée|Nutzereinschreibung aktualisiert"
        "|Aggiornamento iscrizione utente|Atualização da inscrição do utilizador",
        "mod_assign/identities_revealed": "The identities have been revealed",
        "core/user_enrolment_deleted": "User unenrolled from course|Utilisateur désinscrit d'un cours"
        "|Usuario desmatriculado del curso|Nutzer/in vom Kurs abgemeldet|Disiscrizione utente dal corso"
        "|Utilizador excluído da disciplina",
        "report_log/report_viewed": "Log report viewed|Informe de registros visto|Journal consulté"
        "|Logbericht angezeigt|Visualizzato report log|Informe de registro visualizado"
        "|Visualizzazione report log",
        "mod_quiz/report_viewed": "Quiz report viewed|Informe de cuestionario visto|Rapport de test consulté"
        "|Testbericht angezeigt",
        "gradereport_grader/grade_report_viewed": "Grader report viewed|Informe del calificador visto"
        "|Rapport de l'évaluateur consulté",
        "core/user_loggedinas": "User logged in as another user|El usuario inicia sesión como otro usuario"
        "|Utilisateur connecté sous le nom d'un autre utilisateur|Nutzer/in ist als andere Person angemeldet",
    }
)


FULL_NAME = (
    "User full name|Nombre completo del usuario|Nome completo|Nom complet de l'utilisateur"
    "|Vollständiger Name|Полное имя пользователя"
)
_PEOPLE = lookup(
    {"": f"{FULL_NAME}|Full name|Name|Student|Student name|Students|User|User id|Username|Nombre|Nom"}
)


def names_people(title: str) -> bool:
    return fold(title) in _PEOPLE


def kind_named(word: str) -> str:
    return _KINDS.get(fold(word), "")


def event_named(name: str) -> str:
    """Such as "mod_forum/post_created", or "" for a name that is not known."""
    return _EVENTS.get(fold(name), "")


def split_context(context: str) -> tuple[str, str, str]:
    """ "Fichier: Tris" as its kind (resource), the word for it, and its name. Unknown parts are ""."""
    found = re.fullmatch(r"(.{1,40}?)\s*(?:: |：)\s*(.+)", context, re.DOTALL)
    return (kind_named(found[1]), found[1], html.unescape(found[2])) if found else ("", "", context)
