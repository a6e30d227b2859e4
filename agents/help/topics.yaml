# Short answers, in both languages, to what people ask most. Anything else is looked up in the manual.
# {agents}, {sources}, {databases}, {forms}, {web} and {model} are filled in from the workspace, and {A_NAME}
# from tools/remedies.py. They speak of the app, and the command line adds `commands`.
- name: overview
  asked: [help, ayuda, "What can you do?", "What is Legajo?", "How does this work?", "How do I get started?",
    "What kind of questions can I ask?", "Give me examples of what to ask", "What agents are there?",
    "What are your features?", "How do I use you?", "¿Qué puedes hacer?", "¿Qué es Legajo?", "¿Para qué sirves?",
    "¿Cómo funciona esto?", "¿Por dónde empiezo?", "¿En qué me puedes ayudar?", "¿Qué te puedo preguntar?",
    "¿Qué agentes tienes?", "¿Qué sabes hacer?", "What are you good for?", "¿Cómo se usa este asistente?"]
  es: |
    Soy Legajo. Pregunta con tus palabras, en español o en inglés, y yo elijo dónde mirar:

    {agents}

    {model} También guardo notas tuyas: «recuerda que mi ejercicio cierra en junio».
  en: |
    I am Legajo. Ask in your own words, in English or Spanish, and I choose where to look:

    {agents}

    {model} I also keep notes for you: "remember that my fiscal year ends in June".
- name: sources
  asked: ["What sources do you have?", "What is in this workspace?", "Which documents can you see?",
    "¿Qué fuentes tienes?", "¿Qué documentos hay cargados?", "¿Con qué información trabajas?"]
  es: "{sources}\n\n{LIST_SOURCES}"
  en: "{sources}\n\n{LIST_SOURCES}"
- name: adding
  asked: ["How do I add or upload documents?", "Which file formats do you support?", "Can you read scanned PDFs?",
    "Can I import a WhatsApp chat?", "Can you read Word, Excel or audio files?", "¿Cómo subo o añado un documento?",
    "¿Qué formatos de archivo admites?", "¿Puedes leer escaneados?", "¿Cómo importo conversaciones?"]
  es: |
    {ADD_SOURCES}
    Leo PDF (también escaneados), Word, PowerPoint, Excel, CSV, texto, correos, exportaciones de chats, imágenes
    y audio. Una fuente conserva sus versiones anteriores. Lo que adjuntas en el chat es solo tuyo.
  en: |
    {ADD_SOURCES}
    I read PDFs (scans too), Word, PowerPoint, Excel, CSV, text, emails, chat exports, images and audio.
    A source keeps its earlier versions. What you attach in the chat is yours alone.
- name: removing
  asked: ["How do I remove or delete a document?", "¿Cómo elimino o borro una fuente o un documento?"]
  es: |
    Abre la fuente en Fuentes y pulsa Eliminar. Se borran todas sus versiones, también de los índices y de las
    respuestas que la usaron.
  en: |
    Open it in Sources and press Remove. That erases all its versions, from the indexes too, and from the answers
    that used it.
  commands: [legajo remove TITLE]
- name: databases
  asked: ["Which databases are connected?", "How do I connect a database?", "Can you change data in the database?",
    "Can you make charts from data?", "¿Qué bases de datos hay?", "¿Cómo conecto una base de datos?"]
  es: |
    {databases}

    Sin modelo de lenguaje ejecuto las consultas guardadas y el SQL que escribas; con uno, escribo yo el SQL.
    Nunca modifico datos. {CONNECT_DATABASE}
  en: |
    {databases}

    With no language model I run saved queries and the SQL that you type; with one, I write the SQL.
    I never change data. {CONNECT_DATABASE}
- name: forms
  asked: ["What forms are available?", "How do I fill in a form?", "How do I submit a request with you?",
    "How do I add a new form?", "How do I request leave or report something here?", "¿Qué formularios hay?",
    "¿Cómo relleno un formulario?", "¿Cómo hago una solicitud?", "¿Cómo se crea un formulario nuevo?"]
  es: |
    {forms}

    Di lo que quieres, con los datos que tengas. Pregunto lo que falte y te enseño los valores antes de enviar;
    puedes corregirlos o cancelar. Un formulario nuevo es un JSON Schema. {ADD_FORM}
  en: |
    {forms}

    Say what you want, with the details that you have. I ask for what is missing and show the values before
    sending; you can correct them or cancel. A new form is a JSON Schema. {ADD_FORM}
- name: web
  asked: ["Can you search the internet?", "How do I turn web search on or off?", "How do I get a company report?",
    "¿Puedes buscar en internet?", "¿Cómo activo o desactivo la búsqueda web?"]
  es: |
    {web}

    Di «busca en internet…» o «haz un informe sobre…». Si una búsqueda lleva datos de tus fuentes, te la enseño
    antes de enviarla. {TURN_WEB_OFF}
  en: |
    {web}

    Say "search the web for…" or "write a report on…". A query that holds something from your sources is shown
    to you before it leaves. {TURN_WEB_OFF}
- name: briefs
  asked: ["What is a brief in Legajo?", "How do I get a matter's brief?", "How do I keep a brief current?",
    "How do I export a brief to Word?", "What does the keep current switch send?", "¿Qué es el resumen de un asunto?",
    "¿Cómo actualizo el resumen de un asunto?", "¿Cómo exporto el resumen a Word?"]
  es: |
    Cada colección es un asunto, y su página está en Asuntos. Su resumen dice, con citas, cómo está, qué queda
    pendiente, el dinero, las condiciones vigentes y quién es quién. Lo redacta un modelo de lenguaje cuando lo
    actualizas, o con cada fuente nueva si lo mantienes al día: para ello se le envía entera cada fuente, una vez.
    Sin modelo verás la cronología, las personas y la última actividad.
  en: |
    Each collection is a matter, with its page in Matters. Its cited brief says where it stands, what is open, the
    money, the terms in force and who is who. A language model writes it when you update it, or after each new source
    if you keep it current: each source is sent to it whole, once. With no model you get the timeline, the people
    and the latest activity.
  commands: [legajo brief COLLECTION --refresh, legajo brief COLLECTION --keep-current]
- name: agenda
  asked: ["How does the agenda work?", "How do I add an item to the agenda?", "How do I export the agenda to my calendar?",
    "How do I confirm or dismiss an agenda item?", "¿Cómo funciona la agenda?", "¿Cómo añado algo a la agenda?",
    "¿Cómo exporto la agenda a mi calendario?"]
  es: |
    La Agenda dice quién debe qué y para cuándo, en todos tus asuntos. Un aplazamiento mueve un compromiso y una
    entrega lo cierra; si ya lo confirmaste, solo te lo propongo. Allí puedes confirmar, editar, añadir, descartar y
    descargar un calendario. Cuento los plazos en días naturales o hábiles, sin las reglas propias de ningún tribunal.
    Sin modelo de lenguaje muestro, sin confirmar, las fechas futuras que mencionan las fuentes.
  en: |
    The Agenda says who owes what by when, across your matters. A postponement moves an item and a delivery closes
    it; if you had confirmed it, I only propose that. There you can confirm, edit, add and dismiss items, and download
    a calendar. I count periods in calendar or working days, without any court's own rules. With no language model I
    list the future dates that sources mention, as unconfirmed.
  commands: [legajo agenda, legajo agenda --ics FILE]
- name: drafts
  asked: ["How do drafts work?", "How do I export a draft to Word?", "Where are my drafts?",
    "¿Cómo funcionan los borradores?", "¿Cómo exporto un borrador a Word?", "¿Dónde están mis borradores?"]
  es: |
    Pide una carta, un correo o una nota en el chat, o empieza una en Borradores. Se abre junto al chat, con sus
    versiones, y puedes editarla a mano o pedir cambios. Te aviso si usa algo de otro asunto o de una conversación
    interna. Se exporta, sin citas, a Word o como respuesta sin enviar. Nunca envío nada.
  en: |
    Ask for a letter, mail or memo in the chat, or start one in Drafts. It opens beside the chat, with its versions,
    and you can edit it by hand or ask for changes. I warn you if it uses something from another matter or from an
    internal conversation. It exports, without citations, to Word or as an unsent reply. I never send anything.
  commands: [legajo drafts, legajo drafts export ID letter.docx]
- name: reviews
  asked: ["How do review tables work?", "How do I ask the same questions of many documents?",
    "¿Cómo hago una tabla de revisión?", "¿Cómo exporto una tabla de revisión a Excel?"]
  es: |
    En Revisiones, elige documentos y escribe preguntas como columnas. Cada celda lleva su cita, o dice que no consta,
    y cuenta las modificaciones. Verás el coste antes de rellenarla, y se exporta a Excel. Sin modelo de lenguaje, cada
    celda muestra el mejor pasaje.
  en: |
    In Reviews, choose documents and write questions as columns. Each cell is cited, or says "not stated", and
    amendments count. You see the cost before it is filled, and it exports to Excel. With no language model, each cell
    holds the best passage.
  commands: [legajo review --column QUESTION --collection NAME]
- name: connectors
  asked: ["How do I keep a folder in sync?", "Can you read my Dropbox, OneDrive or mailbox by yourself?",
    "¿Cómo sincronizo una carpeta?", "¿Cómo conecto mi buzón de correo?"]
  es: |
    En Conectores puedes conectar tu buzón, y un administrador, una carpeta, también de OneDrive, Dropbox o Google
    Drive. Lo nuevo se lee solo, y lo que desaparece se marca como ausente. Te aviso si un conector va con retraso.
  en: |
    In Connectors you can connect your mailbox, and an administrator a folder, including one of OneDrive, Dropbox or
    Google Drive. What is new is read by itself, and what disappears is marked as missing. I say when one is behind.
  commands: [legajo connectors add folder PATH, legajo sync]
- name: model
  asked: ["Which language model are you using?", "How do I set up a model?", "Do I need an API key?",
    "Can I use Ollama or OpenAI?", "¿Qué modelo usas?", "¿Cómo configuro un modelo de lenguaje?"]
  es: |
    {model}

    Puede ser de OpenAI, Azure, Anthropic, Gemini, Ollama u otro servicio. Al elegirlo se dice qué sale de esta
    máquina, se guarda la clave y se prueba la conexión. {CHOOSE_MODEL}
  en: |
    {model}

    It can be OpenAI, Azure, Anthropic, Gemini, Ollama or another endpoint. Choosing it says what leaves this
    machine, keeps the key and tests the connection. {CHOOSE_MODEL}
- name: privacy
  asked: ["Is my data sent anywhere?", "Is this private and confidential?", "Who else can see my files?",
    "Where is my data stored?", "¿Mis datos salen de aquí?", "¿Quién puede ver mis archivos?",
    "¿Dónde se guardan mis datos?"]
  es: |
    Todo se guarda en el espacio de trabajo. Cada usuario ve solo sus colecciones, sus conversaciones y sus notas. {model}

    {web}

    {CHECK_HEALTH}
  en: |
    Everything is kept in the workspace. Each user sees only their collections, threads and notes. {model}

    {web}

    {CHECK_HEALTH}
- name: threads
  asked: ["How do I export this conversation?", "How do I delete my chat history?",
    "How do I continue an earlier conversation?", "Do you keep what I ask?",
    "¿Cómo exporto esta conversación?", "¿Cómo borro el historial?"]
  es: |
    Tus conversaciones están en la barra lateral: pulsa una para continuarla. En Opciones, encima de ella, puedes
    cambiarle el nombre, descargarla con sus citas o borrarla.
  en: |
    Your threads are in the sidebar: press one to continue it. Options, above it, renames it, downloads it with
    its citations or deletes it.
  commands: [legajo threads, legajo chat --thread ID, legajo threads export ID, legajo threads delete ID]
- name: memory
  asked: ["How does your memory work?", "Can you remember things about me?", "¿Cómo funciona tu memoria?"]
  es: |
    Di «recuerda que…» y lo tendré presente en todas tus conversaciones. «¿Qué recuerdas de mí?» lo lista y «olvida
    que…» lo borra. Solo recuerdo lo que me pides, y nadie más lo ve. {LIST_NOTES}
  en: |
    Say "remember that…" and I keep it in mind in all your threads. "What do you remember about me?" lists it,
    and "forget that…" erases it. I remember only what you ask, and nobody else sees it. {LIST_NOTES}
- name: citations
  asked: ["How do citations work?", "What do the numbers in brackets mean?", "How do I know an answer is right?",
    "¿Cómo funcionan las citas?", "¿De dónde sacas las respuestas?"]
  es: |
    Cada número entre corchetes señala un pasaje, con su título, su fecha y su página. Compruebo que las citas
    textuales, los importes y las fechas estén en el pasaje citado. Si las fuentes no lo dicen, te lo digo.
  en: |
    Each number in brackets points to a passage, with its title, date and page. I check that quotations, amounts
    and dates occur in the passage cited. When the sources do not say, I tell you so.
- name: routing
  asked: ["How do you decide which agent answers?", "How do I force or choose an agent?",
    "How do I give feedback on a wrong answer?", "¿Cómo eliges qué agente responde?", "¿Cómo corrijo una respuesta?"]
  es: |
    Elijo por lo que dices y por lo que hay en el espacio de trabajo; si dudo, miro en tus fuentes y te ofrezco la
    otra opción. Para elegir tú, escoge un agente encima del cuadro del mensaje. Si me equivoco, abre «Por qué esta
    respuesta» y corrígela: así aprendo adónde van los mensajes parecidos.
  en: |
    I choose from what you say and from what the workspace holds; in doubt, I look in your sources and offer the
    other choice. To choose yourself, pick an agent above the message box. When I choose wrongly, open "Why this
    answer" and correct it: that teaches me where similar messages go.
  commands: [legajo ask --agent sql, legajo feedback --agent sql]
- name: languages
  asked: ["Do you speak Spanish?", "How do I change the language or the time zone?", "¿Hablas inglés?",
    "¿Cómo cambio el idioma o la zona horaria?"]
  es: "Respondo en el idioma en que escribas, español o inglés. {SET_REGION}"
  en: "I answer in the language that you write in, English or Spanish. {SET_REGION}"
- name: users
  asked: ["How do I add a user?", "How do I give someone access to a collection?", "¿Cómo doy de alta a un usuario?",
    "¿Cómo doy permisos a un compañero?"]
  es: |
    Cada usuario lee solo las colecciones que se le dan, y al desactivarlo pierde el acceso al momento.
    {ADD_USER} {GRANT_COLLECTION}
  en: |
    Each user reads only the collections that they are given, and disabling them ends their access at once.
    {ADD_USER} {GRANT_COLLECTION}
  commands: [legajo users disable NAME]
- name: connectors
  asked: ["How do I connect my mailbox?", "How do I keep a folder in sync?", "¿Cómo conecto mi correo?",
    "¿Cómo sincronizo una carpeta?"]
  es: |
    Un conector mantiene al día una carpeta o un buzón IMAP. Tu correo es privado hasta que se archiva en un asunto, y
    nunca lo marco como leído. Solo un administrador conecta carpetas. {LIST_CONNECTORS}
  en: |
    A connector keeps a folder or an IMAP mailbox up to date. Your mail is private until it is filed in a matter, and I
    never mark it as read. Only an administrator connects folders. {LIST_CONNECTORS}
  commands: [legajo connectors add folder PATH, legajo connectors add imap URL]
- name: channels
  asked: ["Can I ask you from Telegram or Slack?", "Can I ask you by email?", "¿Puedo preguntarte por Telegram o Slack?",
    "¿Puedo escribirte por correo?"]
  es: "Respondo por Telegram, Slack y correo, si un administrador los configura y tú vinculas tu cuenta. {LINK_ACCOUNT}"
  en: "I answer on Telegram, on Slack and by email, once an administrator sets them up and you link your account. {LINK_ACCOUNT}"
- name: backup
  asked: ["How do I back up the workspace?", "How do I restore a backup?", "¿Cómo hago una copia de seguridad?",
    "¿Cómo restauro un respaldo?"]
  es: "Una copia de seguridad guarda todo el espacio de trabajo, aunque esté en uso. {BACK_UP}"
  en: "A backup holds the whole workspace, and can be made while it is in use. {BACK_UP}"
  commands: [legajo restore FILE]
