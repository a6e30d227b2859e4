# Model-written lists of the words that a search gives little weight.

# Words for what a firm keeps and can list.
records: >
  caso casos consulta consultas conversación conversaciones asunto asuntos expediente expedientes precedente
  precedentes antecedente antecedentes reunión reuniones documento documentos correo correos mensaje mensajes
  charla charlas llamada llamadas tema temas registros notas actas informes archivos fuentes entrevistas
  clientes chats hilos carpetas fichas materias cuestiones situaciones referencias menciones citas
  novedades compromisos sesiones encuentros comunicaciones historial material
  case cases matter matters consultation consultations conversation conversations precedent precedents meeting
  meetings document documents email emails message messages call calls topic topics records notes reports files
  sources interviews clients threads discussions enquiries inquiries issues instances mentions
  references appointments sessions communications correspondence subjects

# Words with which people ask for it.
asking: >
  compara comparar calcula calcular explica explicar describe compare calculate explain involve involved
  differ vary haz hazme arma armame prepara make build
  actividad actividades eventos ejemplos events activity items examples
  muestra muéstrame mostrame mostrar lista listá listar listado enumera enumerá dame decime dime busca buscá buscar
  busco encuentra encontrá encontrar trae traeme pasame quiero quisiera necesito necesitaría puedes podés podrías
  gustaría ver saber conocer revisar repasar repaso resume resumen resumí recuerda recordame recordás cuéntame
  contame indica detalla favor gracias hola existen existe existía figuran constan aparecen aparece quedó quedaron
  habló hablamos hablaron hablado hablan discutió discutieron discutimos discutido trató trataron tratamos tratan
  trata tratado conversó conversamos comentó comentamos dijo dijeron dijimos menciona mencionan mencionó cita citan
  citó refieren vimos vio vieron visto atendimos atendió atendieron atendido recibimos recibieron llegaron llegó
  entraron entró ingresaron vinieron vino consultó consultaron preguntó preguntaron plantearon surgió surgieron
  pasó ocurrió sucedió hicimos hizo trabajamos llevamos manejamos registró registraron registrados anotado tocaron
  abordaron mantuvimos tenido tuvieron tenés tienes tendremos toca previsto programado agenda alguien gente personas
  cosas vez veces fecha fechas fechados período tiempo día días mes año semana completo completa general panorama
  información datos relacionados relativos similares parecidos nuevos nuevas anteriores previos correspondientes
  estudio despacho bufete firma equipo oficina base sistema
  show list give tell find search look pull fetch get bring display enumerate summarise summarize summary recap
  overview rundown remind review see know want need like please thanks hello exist exists appear discussed discuss
  talked talk spoke said covered cover mention mentioned cite cited dealt deal handled handle worked received
  came come arrived happened happen happening went going took place held raised asked logged recorded dated
  scheduled planned due got anything everything something anyone someone people things stuff every ever full
  complete information related similar new previous past time day days month year week period firm team office
