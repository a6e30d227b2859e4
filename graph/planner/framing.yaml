# Model-written examples of how questions are put. Nothing is looked up here: models are fitted on them.
#
# "|" separates alternatives. In a sentence, {name} is filled from `parts`, [these words] may be left out, and
# "@" stands for a date or period, "#" for a file number, law or sum, and "N" for someone's name.

es:
  parts:
    records: >
      casos | consultas | conversaciones | asuntos | expedientes | precedentes | antecedentes | reuniones
      | documentos | correos | mensajes | charlas | llamadas | temas | registros | notas | actas | informes
      | archivos | entrevistas | clientes | chats | hilos | carpetas | fichas | cuestiones | referencias
      | menciones | citas | novedades | sesiones | encuentros | comunicaciones | causas | legajos | encargos
      | gestiones | atenciones | pleitos | juicios | mails | apuntes | ejemplos | situaciones | cosas | dossiers
      | intervenciones | actuaciones | consultantes | materias | procedimientos | litigios | transcripciones
      | personas | trabajos | visitas | solicitudes | entradas
    record: >
      caso | consulta | conversación | asunto | expediente | precedente | antecedente | reunión | documento
      | correo | charla | llamada | tema | registro | cliente | mención | novedad | causa | encargo | material
      | movimiento | actividad | entrevista | experiencia | información | cosa | constancia | trabajo | gente
    digest: >
      lista | listado | resumen | relación | recuento | panorama | inventario | repaso | detalle | nómina
      | historial | índice | síntesis | recopilación | reporte | compendio | bitácora | vistazo | balance
    show: >
      muéstrame | mostrá | lista | listame | enumera | dame | deme | decime | dime | dígame | busca | buscame
      | busque | busco | encuentra | encontrame | trae | traeme | pásame | pase | saca | enséñame | localiza
      | ubicame | reúne | recopila | junta | recupera | filtra | detalla | indícame | señala | identifica | tirame
      | mandame | envíame | facilíteme | consígueme | recuérdame | contame | resume | repasemos | veamos | revisá
      | quiero | quisiera | necesito | preciso | necesitaría | me interesan | rastrea | extrae | ponme | fijate
      | quiero ver | necesito revisar | me gustaría conocer | querría consultar | ando buscando | ver | buscar
      | ayudame a encontrar | tengo que repasar | agradecería recibir | sírvase remitir | listar | chequeá
    could: >
      puedes mostrarme | podés buscar | podrías listar | me das | me pasás | me buscas | me dices | me sacas
      | puede indicarme | me traés | me enseñas | podrían reunir | te acordás de | recuerdas | me ayudas a ubicar
      | sería posible ver | me conseguís | me muestras | sabes cuáles son | me recordás | te importa recopilar
    make: hazme | haceme | prepara | preparame | arma | elabora | genera | redacta | dame | quiero | necesito | saca
    had: >
      hubo | hay | tuvimos | tenemos | vimos | atendimos | recibimos | llevamos | tratamos | manejamos | tomamos
      | abrimos | trabajamos | gestionamos | tramitamos | mantuvimos | registramos | tocamos | asesoramos
      | se vieron | se trataron | se discutieron | se atendieron | se abrieron | se registraron | se hablaron
      | se comentaron | se presentaron | se plantearon | se celebraron | se iniciaron | se cargaron | se dieron
      | llegaron | entraron | ingresaron | surgieron | salieron | cayeron | vinieron | figuran | constan | existen
      | nos llegaron | nos entraron | nos encargaron | nos hicieron | nos tocaron | hemos visto | hemos tenido
      | han llegado | ha habido | tuvieron lugar | pasaron por el despacho | llevó el estudio | atendió la firma
      | tuve | atendí | tienes | tenés | visteis | habéis llevado | quedaron anotados | hay guardados | hicimos
      | pasaron por nuestras manos | tenemos en cartera | hay en el archivo | se movieron | despachamos
      | atendió el abogado | vieron los socios | nos trajeron | defendimos | aparecen | nos presentaron | se recibieron
    done: >
      atendidos | recibidas | tratados | mantenidas | registrados | abiertos | ingresados | celebradas | vistos
      | realizadas | tramitados | habidas | fechados | archivados | nuevos | anteriores | previos | similares
      | disponibles | existentes | cargados | correspondientes | iniciados | llevados | gestionados | análogos
      | legales | jurídicas | profesionales | de clientes | de cualquier tipo | en general | atendidas | evacuados | asentados
    happened: >
      pasó | ocurrió | sucedió | hicimos | hubo | vimos | se habló | se trató | se conversó | se comentó | se vio
      | se hizo | se discutió | se charló | se trabajó | llegó | ingresó | salió | surgió | atendimos | se atendió
      | se registró | quedó anotado | me perdí | hay | tenemos | tengo | nos cayó | se coció | anduvimos haciendo
      | estuvimos viendo | nos plantearon | nos consultaron | hablamos | se movió | hay previsto | me toca
      | nos tuvo ocupados | hay en la agenda | hubo de nuevo | dio de sí
    about: >
      sobre | de | por | de | por | sobre | acerca de | en materia de | relativos a | relacionados con | vinculadas a
      | referidos a | referentes a | respecto de | en torno a | con | que traten de | que hablen de | que versen sobre
      | que tengan que ver con | que involucren | por temas de | en relación con | ligados a | donde haya
      | en los que se trate | donde se discuta | a raíz de | con motivo de | que toquen | del tipo | atinentes a
    treat: >
      tratan de | hablan de | son de | son sobre | versan sobre | se refieren a | tocan | abordan | involucran
      | tienen que ver con | mencionan | giran en torno a | incluyen | plantean | corresponden a | implican
    cite: >
      citan | mencionan | invocan | aplican | incluyen | contienen | recogen | aluden a | hacen referencia a
      | se apoyan en | se basan en | hablan de | traen | usan | refieren | se amparan en | llevan | tienen
    cited: >
      aparece | figura | se cita | se menciona | se invocó | sale | consta | se aplicó | citamos | invocamos
      | se nombra | se habló de | surge | se alegó | utilizamos | reclamamos | se reclaman | se pidió | salió a relucir
    sum: la suma de | el importe de | la cifra de | un monto de | la cantidad de | el número | la norma | un valor de
    came: >
      nos consultó | vino | vinieron | llamó | preguntaron | nos escribió | acudió | se acercó | pidió asesoramiento
      | nos contactaron | nos buscó | ha venido a vernos | pasó por la oficina | nos visitó | pidieron ayuda
    # A period's span may or may not take in the words around it.
    around: >
      en @ | de @ | del @ | durante @ | en @ | de @ | a lo largo de @ | con fecha @ | en el período @ | en el mes de @
      | el día @ | en el transcurso de @ | en el lapso comprendido @ | en todo @ | allá por @ | dentro de @ | @ en adelante
      | @ hasta la fecha | @, ambos incluidos | @ completo | en la semana @ | en el ejercicio @ | solo @ | justo @ | de ese año @
    place: >
      el despacho | el estudio | la oficina | el bufete | la firma | la casa | la mesa | el mostrador | la puerta | acá
      | el sistema | la agenda | el archivo | la bandeja | el equipo | nuestro radar | la consultoría | recepción
    hello: >
      Hola, | Oye, | Por favor, | Buenas, | A ver, | Disculpa, | Buen día. | Una cosa: | Porfa | Mirá, | Bueno,
      | Estimados: | Dale, | Vale, | Perdona, | Rápido: | Una pregunta, | Cuando puedas, | Para el informe,
      | Acabo de volver de vacaciones. | Estoy armando una estadística, | No me acuerdo bien, | Me lo pide mi jefe:
      | Para ponerme al día, | Estuve fuera, | Tengo que escribir un artículo. | Por curiosidad, | Si no es molestia,
    thanks: >
      , por favor | , gracias | porfa | , si puedes | , sin excepción | , uno por uno | , en orden | , si los hay
      | en total | , si es tan amable | , completo | , que es urgente | hasta ahora | , con sus fechas | , incluido
      | en el despacho | en el estudio | en la base | alguna vez | , nada más | exactamente | , cuanto antes | entero
    topic: >
      fraudes con tarjetas | jubilaciones | fusiones de empresas | retrasos en obras | robos en almacenes
      | custodia compartida | licencias de software | hipotecas | productos defectuosos | contrabando | huelgas
      | filtraciones de datos | incendios | auditorías | becas | okupas | embargos de cuentas | calumnias
      | humedades en el techo | cortes de luz | seguros de vida | aranceles | franquicias | servidumbres de paso
      | devoluciones de mercancía | roturas de stock | subidas de precio | cambios de turno | bajas por enfermedad
      | teletrabajo | ciberataques | subvenciones denegadas | inspecciones de sanidad | averías del horno
      | préstamos entre familiares | competencia desleal | derechos de autor | licitaciones públicas | sobornos
      | mordeduras de perro | tutela de ancianos | pérdida de equipaje | gastos de comunidad | lindes | usura
      | renovación de permisos | ampliaciones de capital | reparto de dividendos | calibración de balanzas
      | falta de mantenimiento | quejas por mal servicio | denuncias por plagio | demandas contra el banco
      | recursos de casación | solicitudes de asilo | acciones de filiación | reclamos por sobreprecios
      | pedidos de indulto | conflictos entre hermanos | impugnación de asambleas | defensa del consumidor
      | revisión de tarifas | protección de datos | uso indebido de imagen | ejecución de avales | extradición
      | responsabilidad del administrador | errores de facturación | visados | nulidad de cláusulas suelo
      | compra de maquinaria usada | traspaso de un bar | obras sin licencia | cesión de créditos | leasing
      | inundaciones | homicidio culposo | abandono de hogar | donaciones | rescisión anticipada | bullying escolar
      | caídas en la vía pública | intoxicaciones alimentarias | cierre de plantas | vacaciones no gozadas
      | la caldera | el convenio colectivo | la mudanza de la nave | un incendio en el depósito | el IVA | la DGT
      | sanciones de la CNMV | retenciones de IRPF | certificación ISO | phishing | mediación familiar | desfalcos
      | recuperar una fianza | anular una compra | cambiar de apellido | montar una cooperativa | cobrar un seguro
      | vender un terreno heredado | no respetar el descanso semanal | haber firmado sin leer | conducir borracho
      | vecinos que cortaron un árbol | compañías que cobran dos veces | gente que perdió sus ahorros
      | personas a las que les clonaron la tarjeta | alumnos expulsados del colegio | un chofer que se quedó dormido
      | empleados que se llevaron la cartera de clientes | propietarios que no devuelven el depósito
      | máquinas que llegaron rotas | abuelos que quieren ver a sus nietos | alguien que falsificó una firma
      | pacientes atendidos con retraso | documentos falsificados | llamadas comerciales no deseadas
      | mensajes injuriosos | reuniones ilegales | archivos borrados por un técnico | información privilegiada
      | registro de la propiedad | búsqueda de paraderos | listas de espera | trabajo infantil | correo extraviado
      | embargos | avales | deslindes | arbitrajes | fianzas | tutelas | permutas | usufructos | indultos | querellas
      | extradiciones | liquidaciones | homologaciones | retiradas | inspecciones | renuncias | traslados | peritajes
    story: >
      el banco cobró de más | se rompió una tubería | el comprador se echa atrás | alguien falsifica una firma
      | la aseguradora no quiere responder | se reclama una comisión | el constructor abandonó la obra
      | un menor sufre un daño | se pide la nulidad del préstamo | el transportista perdió la carga
      | al cliente le embargaron la cuenta | se discute la titularidad del dominio | hubo un incendio
      | pedimos una medida cautelar | el ayuntamiento cerró el local | no se entregaron las llaves
    decision: decisiones | decisión | acuerdos | resoluciones | determinaciones
    decided: decidimos | se decidió | acordamos | se acordó | resolvimos | se aprobó | quedó decidido | pactamos | decidieron
    problem: problemas | incidencias | dificultades | inconvenientes | fallos | complicaciones | contratiempos | trabas
    task: tareas | pendientes | deberes | quehaceres
    owed: pendiente | por hacer | sin hacer | por resolver | sin terminar
    question: preguntas | dudas | interrogantes | inquietudes
    conclusion: conclusiones | conclusión | moralejas | lecciones
    concluded: concluimos | se concluyó | concluyeron | dedujimos
    rider: >
      Responde en una frase. | Dame la cifra exacta. | Usa solo los datos del informe. | Si no consta, dilo.
      | Lo necesito para la reunión. | Redondea a dos decimales.
    thing: >
      el contrato | la póliza | el alquiler | la factura | el préstamo | la oferta de N | el juicio de N | la obra
      | el pedido | la auditoría | el local | la demanda | el presupuesto | la reunión con N | el caso N | la nave
      | el expediente # | la factura # | el caso # | el despido de N | la herencia de N | la línea de envasado
    detail: >
      importe | plazo | precio | número | saldo | motivo | tipo de interés | estado | resultado | responsable
      | total a pagar | vencimiento | coste | porcentaje | domicilio | preaviso | alcance | tope | nombre del perito
    details: condiciones | requisitos | garantías | plazos | gastos | honorarios | partes | cláusulas | riesgos | cuotas
  lists: >
    ¿Qué {records} {had} [@]? | ¿Qué {happened} [@]? | ¿Qué {happened} @? | @, ¿qué {happened}? | @ ¿qué {records} {had}?
    | ¿De qué {happened} @? | ¿Cuáles {records} {had} @? | ¿Cuáles fueron los {records} [{done}] @? | ¿Cuántos {records} {had} @?
    | {show} [todas] las {records} [{done}] @ | {show} los {records} que {had} @ | {show} [todo] lo que {happened} @
    | {show} qué {happened} @ | {show} qué {records} {had} @ | ¿{could} los {records} [{done}] @? | {show} [todo] lo @
    | {make} un {digest} de [los] {records} [{done}] @ | {make} el {digest} de lo que {happened} @ | {digest} [de {records}] @
    | [todos los] {records} [{done}] @ | {record} @ | @ {records} | ¿{had} [algún] {record} @? | ¿{had} {records} @?
    | ¿Alguna {record} @? | ¿Quién {came} @? | ¿{came} alguien @? | ¿{happened} algo @? | ¿A quiénes {had} @? | Todo lo {done} @
    | ¿Con quién nos reunimos @? | ¿En qué estuvimos trabajando @? | ¿Cómo vino la cosa @? | Ponme al corriente de lo que {happened} @
    | ¿Qué {records} son @? | ¿Qué tal fue @? | ¿Qué gente {came} @? | Refréscame la memoria con lo conversado @
    | ¿Qué {records} {about} {topic} {had} [@]? | ¿Qué {records} {had} [@] {about} {topic}? | ¿Qué {records} {treat} {topic} [@]?
    | ¿Qué {topic} {had} [@]? | ¿Cuántos {topic} {had} [@]? | ¿Cuáles son los {records} {about} {topic} [@]?
    | ¿Cuáles fueron los {topic} [que {had}] @? | ¿Cuáles de nuestros {records} {treat} {topic}? | @, ¿qué {topic} {had}?
    | {show} [todos] los {records} [{done}] {about} {topic} [@] | {show} {records} {about} {topic} [@] | {show} los {topic} [{done}] @
    | {show} [todas] las {topic} [que {had}] | {show} [todo] lo que {happened} [@] {about} {topic} | {show} todo lo de {topic} [@]
    | {show} los {records} @ {about} {topic} | {show} si {had} {records} {about} {topic} [@] | {show} qué {records} {had} {about} {topic}
    | {show} los {records} donde {story} [@] | ¿En qué {records} {story} [@]? | ¿{had} {records} en los que {story}?
    | {records} en que {story} | ¿{could} los {records} {about} {topic} [@]? | ¿{could} las {topic} [{done}] @?
    | {make} una {digest} de [los] {topic} [{done}] [@] | {make} un {digest} con los {records} {about} {topic} [@]
    | {digest} de {topic} [@] | [todos los] {records} [{done}] {about} {topic} [@] | {records} {topic} [@] | {topic} [{done}] @
    | todos los {topic} [@] | {topic}: ¿qué {records} {had} [@]? | Sobre {topic}, ¿qué {happened} [@]? | {topic}, {digest}
    | ¿{had} [algún] {record} {about} {topic} [@]? | ¿{had} {records} {about} {topic} [@]? | ¿{had} {topic} [@]? | ¿{had} algún {topic} @?
    | ¿{had} algo {about} {topic} [@]? | ¿Algún {record} {about} {topic} [@]? | ¿Algo de {topic} [@]? | ¿Alguna {topic} @?
    | ¿Quién {came} [@] por {topic}? | ¿Quiénes {came} {about} {topic} [@]? | ¿{came} alguien {about} {topic} [@]?
    | ¿Qué {records} {came} porque {story}? | ¿En qué {records} {cited} [el tema de] {topic} [@]? | ¿Dónde se habla de {topic}?
    | ¿Qué {happened} [@] sobre {topic}? | ¿A quiénes {had} por {topic} [@]? | ¿Cuántas veces {had} {topic}?
    | Me llegó un {record} de {topic}, ¿{had} {records} {done}? | Tengo un cliente con {topic}. {show} {records} {done}
    | Estoy escribiendo algo sobre {topic}; ¿qué {records} {had}? | @, {show} los {records} {about} {topic}
    | ¿Qué {records} {cite} [la] # [@]? | ¿En qué {records} {cited} [el] # [@]? | ¿En qué {records} {cited} {sum} #?
    | {show} los {records} que {cite} [{sum}] # | {show} [todo] lo que {cite} # | {records} [{about}] # | ¿Dónde {cited} [{sum}] #?
    | #: ¿en qué {records} {cited}? | ¿{had} [algún] {record} {about} [{sum}] #? | {show} dónde {cited} la # | {digest} de {records} con #
    | ¿Qué {records} {had} con N [@]? | {show} los {records} de N [@] | {records} con N sobre {topic} | ¿Qué {happened} con N @?
    | [{show}] todo lo de {thing} | [{show}] todo [lo que {had}] sobre {topic} | [{show}] {records} sobre {thing} [@]
    | ¿Qué {records} {treat} {thing}? | ¿{had} {records} {done} por {topic}? | [{show}] {records} a los que {story}
    | {show} las {records} en las que {story} [y {story}] | {show} los {records} en los que {cited} {topic} por {topic}
    | ¿Qué {records} de {topic} por {topic} {had} [@]? | {topic} y {topic} @
    | ¿Qué {happened} en {place} @? | ¿Quién {came} por {place} @? | ¿Qué {records} {had} por {place} @? | {digest} de {place} @
    | ¿Qué {records} {had} en {place} [@] {about} {topic}? | {show} lo que {happened} por {place} @ | ¿Cuánto {record} {had} @?
    | ¿Cuál fue la {record} [de {place}] @? | ¿Cómo estuvo {place} @? | ¿Qué tipo de {records} {had} @? | ¿De qué {records} nos ocupamos @?
    | ¿En qué {records} {had} @? | ¿Sobre qué {happened} @? | ¿Con qué {records} {had} @? | Quiero saber qué {happened} @ | ¿Y @?
    | ¿Qué [{records}] {had} {done} @? | {show} la totalidad de los {records} {done} @ | ¿{could} qué {happened} @?
    | ¿Qué {records} {came} {about} {topic} [@]? | ¿Qué {topic} {came} por {topic}? | {show} los {topic} con {topic} [@]
  typed_lists: >
    ¿Qué {decided} [@]? | ¿Qué {decided} con N [@]? | ¿Qué {decision} [se] tomaron [@]? | ¿Qué {decision} {had} [@] [sobre {topic}]?
    | {show} las {decision} [tomadas] [@] | {show} [todo] lo que {decided} [@] | {decision} [de N] @ | ¿Qué {problem} {had} [@]?
    | ¿Qué {problem} {had} con N [@]? | ¿{had} {problem} [con N] @? | {show} los {problem} [{done}] [@] | {problem} @
    | ¿Qué {problem} {had} con {thing}? | ¿Qué [queda] {owed} [con N] [@]? | ¿Qué {had} {owed} [de N]? | ¿Qué está {owed} [en {thing}]?
    | ¿Qué {task} {had} [@]? | {show} las {task} [de N] [@] | {show} lo {owed} [de N] | {task} [{owed}] [de N] | ¿Qué nos falta {owed}?
    | ¿Qué {question} {had} [@]? | ¿Qué {question} hizo N? | {show} las {question} [de N] [@] | ¿Qué {question} quedaron abiertas?
    | ¿Qué {concluded} [@]? | ¿A qué {conclusion} llegamos [@]? | {show} las {conclusion} [@] | ¿Qué {conclusion} sacamos [con N]?
  typed_facts: >
    ¿Qué {decided} sobre {thing}? | ¿Qué {decided} con N respecto a {thing}? | ¿Qué {decided} hacer con {thing}?
    | ¿Qué {concluded} sobre {thing}? | ¿Cuáles son las {conclusion} de {thing}?
  facts: >
    ¿Cuál es el {detail} de {thing}? | ¿Cuál fue el {detail} de {thing} @? | {show} el {detail} de {thing} | {detail} de {thing}
    | ¿Qué {detail} tiene {thing}? | ¿Qué {details} tiene {thing}? | ¿Cuáles son las {details} de {thing}? | ¿{could} el {detail} de {thing}?
    | ¿Qué {detail} {decided} para {thing}? | ¿Cuándo {decided} {thing}? | ¿Qué dice {thing} sobre {topic}? | ¿Qué dijo N de {thing} [@]?
    | ¿Qué pasó con {thing}? | ¿Cómo va {thing}? | ¿En qué quedó {thing}? | ¿De qué trata {thing}? | ¿Quién lleva {thing}?
    | ¿Cuánto [nos] costó {thing} [@]? | ¿Cuándo vence {thing}? | ¿Por qué {story}? | ¿Qué pasa si {story}? | ¿Cuándo {story}?
    | En {thing}, ¿qué {detail} {cited}? | {thing}: ¿cuál es el {detail}? | ¿Ha cambiado el {detail} de {thing}? | ¿Qué es {topic}?
    | ¿Hasta cuándo tenemos para contestar {thing}? | ¿Qué {details} le pusimos a N? | ¿Cuánto suman las {details} de {thing}?
    | ¿Qué {detail} le dimos a N [@]? | ¿Hay {detail} en {thing}? | ¿Sigue en pie {thing}? | {detail} N | ¿Cuál es el {problem} de {thing}?
    | ¿Cuánto queda {owed} de {thing}? | ¿Qué exige [el] # para {topic}? | ¿Qué día es {thing}? | {show} cuándo se firmó {thing}
  plain_facts: >
    ¿Cuánto cobra el perito? | ¿Quién firmó el acuerdo? | ¿Qué plazo da el contrato para pagar? | ¿Por qué se canceló el pedido?
    | ¿Dónde será la junta? | ¿Cómo se calcula la indemnización? | ¿Se pagó la multa [@]? | ¿Podemos subarrendar el local?
    | ¿Qué papeles hacen falta para inscribir la sociedad? | ¿Qué requisitos exige la norma? | ¿Qué le recomendamos al cliente?
    | ¿Qué cambió en la segunda versión? | ¿Aceptaron la oferta? | ¿Cuántos días de permiso corresponden? | ¿Está vigente el seguro?
    | ¿Qué riesgos señala el informe? | ¿Qué productos vende la empresa? | Explícame la política de gastos | Dime el precio pactado
    | Compara las ventas de las dos filiales [@] | Indica el saldo | Resume el dictamen | Háblame de la situación de N
    | fecha del juicio | teléfono del notario | margen bruto de N @ | ¿Quién debe pagar los gastos de notaría? | ¿Quién autoriza las compras?
    | ¿A quién corresponde la limpieza? | ¿Qué ley rige el acuerdo? | ¿Qué banco concedió el préstamo? | ¿Dónde se guardan las llaves?
    | ¿Hay que avisar antes de entrar? | ¿Qué obligaciones asume el vendedor? | ¿Qué río cruza la capital? | ¿Qué comen los pulpos?
    | ¿Qué materiales empleaban los romanos en sus puentes? | ¿Qué países limitan con N? | ¿De qué está hecho el vidrio?
    | ¿Con qué se limpia el filtro? | ¿En qué año murió el pintor? | ¿Quiénes fundaron la ciudad? | ¿Cuántas lunas tiene N?
    | ¿Qué instrumento tocaba su madre? | ¿Para qué sirve la válvula roja? | ¿A qué temperatura hierve el aceite? | ¿Qué enfermedad causó la crisis @?
    | ¿Qué animales viven en la cueva? | ¿Quién ganó la final @? | ¿Qué compró N @? | ¿Adónde viajó N @? | ¿Cuánto facturamos @?
    | ¿Cuántas piezas se rechazaron en el lote? | ¿Cuántos empleados tenía la planta @? | ¿A qué hora es la vista @?
    | ¿Al final N firmó o no? | ¿Tenemos ya el poder de N? | ¿Le mandamos el burofax a N? | ¿Llegó la transferencia de N [@]?
    | ¿Qué juzgado lleva lo de N? | ¿Cuánto nos debe N? | ¿Qué ofreció la otra parte? | ¿Qué documentos pidió el banco a N?
    | ¿Quién vino de parte de la aseguradora a la inspección? | ¿Qué testigos propuso la demandada? | ¿En cuánto quedó la renta?
    | ¿Hay penalización por cancelar antes? | ¿Tenemos que ir en persona? | ¿Hubo acuerdo en la conciliación de N? | ¿Alcanza el saldo para la cuota?
    | Necesito saber cuánto pide N | Recuérdame a qué hora quedamos con N | ¿Me confirmas la cuenta donde hay que ingresar?
    | N dice que no cobró, ¿es verdad? | Lo de N, ¿para cuándo era? | ¿Es mayor la oferta que la tasación? | ¿Quién es N? | ¿Qué significa N?
    | ¿Qué le contestamos a N sobre la rebaja? | ¿Qué máquina falló en el turno de noche? | ¿De quién es la furgoneta? | ¿Qué hay que llevar a la firma?
    | ¿Con quién hay que hablar para las nóminas? | ¿Cuál de los dos proveedores salió más barato? | ¿Qué porcentaje se llevó cada hermano?
    | ¿Desde cuándo trabaja N en la empresa? | ¿Qué medidas se tomaron tras el derrame? | ¿Qué fecha tiene la escritura? | ¿Qué opina N del plan?
    | ¿Cuánto se reclama en el #? | ¿Quién es el cliente del #? | ¿Está pagada la #? | ¿Qué dice el #? | total de la # | ¿Qué plazo fija la #?
    | ¿Cuántas botellas lleva cada caja? | ¿Cuánto hemos gastado en abogados @? | ¿Cuántos metros tenemos alquilados en el polígono?
    | ¿Qué sustancia da color a las hojas? | ¿Qué documento exige la aduana para sacar la carga? | ¿De dónde viene el nombre del barrio?
    | ¿En qué ciudad se abrió la primera tienda? | ¿Quién inventó un motor sin pistones? | ¿Dónde anidan las cigüeñas? | ¿Quién se ocupa de las altas?
    | ¿Qué pidió N en su último correo? | ¿Qué se comentó en la llamada sobre el precio final? | ¿Qué nos toca pagar por el traspaso?
    | ¿Nos han contestado del juzgado? | ¿Tenemos firmado el anexo? | ¿Hay fecha para la mediación? | ¿Al final cuánto le cobramos?
    | último día para presentar el recurso | qué día viene el inspector | cuánto era la señal | quién tiene las llaves del almacén
    | Me llama N, ¿qué le digo de la devolución? | ¿Seguimos con el mismo transportista o lo cambiamos? | ¿Qué banco usamos para las nóminas?
    | ¿Llegamos a tiempo con la declaración? | ¿Por qué {decided} cambiar de proveedor? | ¿Cómo resolvió N el {problem} del motor?
    | ¿Qué tratado puso fin a la guerra? | ¿Qué herramientas usan los cuervos para sacar larvas? | ¿A quién vendieron la finca?
    | ¿Qué hay que entregar antes de la firma? | ¿Con qué aseguradora tenemos la flota? | ¿Cuál es la última cifra que nos dieron?

en:
  parts:
    records: >
      cases | matters | consultations | conversations | precedents | meetings | documents | emails | messages
      | calls | topics | records | notes | reports | files | sources | interviews | clients | threads | discussions
      | enquiries | inquiries | instances | mentions | references | appointments | sessions | communications
      | subjects | chats | engagements | instructions | items | examples | transcripts | intakes | things | disputes
      | consults | entries | talks | dossiers | exchanges | jobs | situations | people
    record: >
      case | matter | consultation | conversation | precedent | meeting | document | email | call | record | file
      | client | mention | material | activity | work | correspondence | experience | business | information | stuff
    digest: >
      list | summary | digest | overview | rundown | recap | log | tally | snapshot | roundup | index | inventory
      | breakdown | history | listing | compilation | picture | caseload
    show: >
      show | show me | list | give me | tell me | find | find me | search for | look up | look for | pull | fetch | get me
      | bring up | display | enumerate | summarise | remind me of | dig out | dig up | track down | gather | collect | compile
      | round up | retrieve | locate | identify | surface | send me | grab | run through | walk me through | check | name
      | I want | I need | I'd like | I would like to see | I'm looking for | let me see | let's review | I'm after | help me find
      | kindly provide | point me to | I am trying to recall | filter
    could: can you | could you | would you | will you please | is it possible to | would you mind if I asked you to
    make: make | put together | draw up | prepare | build | give me | I need | produce | generate | write up
    had: >
      did we have | did we see | did we handle | did we discuss | did we take on | did we open | did we get | did we cover
      | do we have | have we had | have we handled | have we seen | have we dealt with | have we worked on | did we log
      | were there | are there | came in | came up | arrived | were discussed | were opened | were held | were logged
      | were raised | were recorded | took place | happened | occurred | landed | are on file | exist | did the firm handle
      | did I attend | reached us | crossed our desk | did we advise on | has the team taken | were brought to us | popped up
    have: >
      we had | we saw | we handled | we discussed | we took on | we opened | we received | we have | we've got | we hold
      | that came in | that took place | we worked on | we dealt with | that were logged | you can find | I attended
    any: do we have | did we have | have we had | were there | are there | is there | did we see | have we ever handled | did we get | got
    done: >
      held | received | handled | discussed | opened | logged | recorded | dated | seen | filed | taken on | raised | conducted
      | scheduled | on record | on file | available | covered | booked
    past: past | previous | earlier | similar | new | prior | comparable | relevant | existing | old | related | single | legal | client
    happened: >
      happened | came up | came in | went on | was discussed | was said | was going on | did we do | did we discuss
      | did we talk about | did we work on | did we cover | were we working on | have we got | do we have | is on file
      | kept the team occupied | landed on our desk | is coming up | is in the diary | have I got on | was new | got done
      | did clients bring us | were we up to | transpired
    about: >
      about | on | of | about | on | regarding | concerning | involving | related to | relating to | dealing with | to do with
      | that involve | that touch on | that mention | for | over | around | re | connected with | pertaining to | with
      | on the subject of | in the area of | arising from | covering | featuring
    treat: >
      involve | are about | concern | relate to | touch on | cover | mention | discuss | address | have to do with | dealt with
      | raise | feature | centre on | talk about | include
    cite: cite | mention | invoke | refer to | rely on | quote | apply | contain | reference | use | include | are based on
    cited: come up | appear | get cited | show up | figure | feature | get mentioned | arise
    sum: the sum of | the amount of | the figure | an amount of | a total of | the number | a claim for
    came: >
      came to us | consulted us | got in touch | called | asked us | came by | wrote in | sought advice | approached the firm
      | contacted us | needed help | dropped in | did we meet | did we advise | did we represent | did we speak to
    around: >
      in @ | from @ | for @ | of @ | in @ | during @ | in the course of @ | in the month of @ | over the period @ | back in @
      | for the whole of @ | throughout @ | dating from @ | within @ | @ onwards | @ to date | @ alone | in the week of @
      | sometime in @ | in the window @ | that year @
    place: >
      the office | the firm | the practice | our desk | our plate | the door | the books | the inbox | the calendar
      | the system | the team | our radar | the pipeline | the schedule | reception | the database
    hello: >
      Hi, | Hey, | Please | Hello. | Quick question: | OK, | Sorry, | Right, | Just checking, | When you get a moment,
      | For the newsletter, | I'm just back from holiday. | I'm doing the stats, | I can't remember, | My boss is asking:
      | To catch up, | Out of curiosity, | Good morning, | I've been off sick, | So
    thanks: >
      , please | , thanks | please | , if any | in total | so far | , in order | , one by one | , with dates | at all
      | for me | , it's urgent | in the archive | at the firm | , inclusive | again | , cheers | before | overall | exactly
    topic: >
      card fraud | pensions | company mergers | building delays | warehouse thefts | shared custody | software licences
      | mortgages | faulty products | smuggling | strikes | data leaks | fires | audits | scholarships | squatters | libel
      | frozen accounts | damp | power cuts | life insurance | tariffs | franchises | rights of way | returned goods
      | stock shortages | price rises | shift changes | sick leave | remote working | cyber attacks | refused grants
      | hygiene inspections | oven breakdowns | family loans | unfair competition | copyright | public tenders | bribery
      | dog bites | guardianship | lost luggage | service charges | boundary fences | permit renewals | share issues
      | scale calibration | poor maintenance | plagiarism complaints | claims against banks | asylum applications
      | paternity suits | consumer protection | misuse of images | enforcement of guarantees | extradition | flooding
      | directors' liability | billing errors | early termination | school bullying | food poisoning | plant closures
      | unused holiday | the boiler | the union agreement | the office move | a fire at the depot | VAT | GDPR fines
      | phishing | family mediation | embezzlement | planning permission | whistleblowing | redundancy pay | probate
      | recovering a deposit | cancelling a purchase | changing a surname | setting up a cooperative | drink driving
      | selling inherited land | being overcharged | neighbours who cut down a tree | companies that charge twice
      | people who lost their savings | pupils expelled from school | a driver who fell asleep | machines that arrived broken
      | staff who took the client list | someone forging a signature | forged documents | nuisance calls | abusive messages
      | deleted files | inside information | land registry searches | waiting lists | child labour | missing mail
      | arbitrations | seizures | guarantees | liquidations | recalls | resignations | transfers | valuations | injunctions
      | takeovers | pardons | refunds | inspections | foreclosures | extraditions | easements | spills | tenders
    story: >
      the bank overcharged | a pipe burst | the buyer pulled out | someone forged a signature | the insurer refuses to pay
      | a commission is claimed | the builder walked off site | a child was hurt | the carrier lost the load
      | the client's account was frozen | we sought an injunction | the council shut the premises | the keys were never returned
    decision: decisions | decision | resolutions | agreements reached
    decided: decided | agreed | resolved | approved | settled
    decide: decide | agree | resolve | agree on | settle on | approve
    problem: problems | difficulties | troubles | snags | setbacks | complications | blockers | failures
    task: tasks | todos | action items | chores | next steps | action points
    owed: pending | outstanding | left to do | still to be done | unfinished
    question: questions | doubts | queries
    conclusion: conclusions | conclusion | findings | takeaways | lessons
    concluded: conclude | deduce
    rider: >
      Keep it short. | Give the exact figure. | Use only the data in the report. | If it is not stated, say so.
      | I need it for the meeting. | Show your working.
    thing: >
      the contract | the policy | the lease | the invoice | the loan | N's offer | the N trial | the works | the order
      | the audit | the premises | the claim | the budget | the meeting with N | the N case | case # | invoice # | order #
      | N's dismissal | the N deal | the packing line
    detail: >
      amount | deadline | price | number | balance | reason | interest rate | status | outcome | owner | total due
      | expiry date | cost | percentage | address | notice period | scope | cap | fee
    details: terms | requirements | warranties | deadlines | costs | fees | parties | clauses | risks | instalments
  lists: >
    What {records} {had} [@]? | Which {records} {had} @? | What {happened} [@]? | What {happened} @? | @, what {happened}?
    | @, which {records} {had}? | What were the {records} [{done}] @? | How many {records} {had} @? | Who {came} @?
    | {show} [all] the {records} [{done}] @ | {show} [the] {records} {have} @ | {show} everything [{have}] @ | {show} what {happened} @
    | {could} {show} the {records} [{done}] @? | {make} a {digest} of [the] {records} [{done}] @ | {make} a {digest} of what {happened} @
    | {digest} [of {records}] @ | [all] [the] {records} [{done}] @ | @ {records} | {record} @ | {show} every {record} @
    | {any} any [{past}] {records} @? | Any {records} @? | {any} anything @? | Anything [{past}] @? | {show} [our] @ {records}
    | Bring me up to speed on @ | Fill me in on what {happened} @ | How did @ go? | Did anyone come by the office @? | Catch me up @
    | Which {records} {about} {topic} {had} [@]? | What {records} {had} [@] {about} {topic}? | Which [of our] {records} {treat} {topic} [@]?
    | What {topic} {records} {had} [@]? | Which {topic} {had} [@]? | How many {topic} [{records}] {had} [@]?
    | What are our {records} {about} {topic}? | {show} [all] [the] [{past}] {records} {about} {topic} [@] | {show} [all] [our] {topic} {records} [@]
    | {show} the {topic} [{have}] @ | {show} all the {topic} | {show} everything [{have}] {about} {topic} [@] | {show} what {happened} [@] {about} {topic}
    | {show} every {record} {about} {topic} [@] | {show} the {records} @ {about} {topic} | {show} [the] {records} where {story} [@]
    | {any} any {records} in which {story}? | {records} where {story} | {could} {show} [the] {records} {about} {topic} [@]?
    | {could} {show} the {topic} {records} [@]? | {make} a {digest} of [the] {topic} [{records}] [@] | [all] [{past}] {records} {about} {topic} [@]
    | {topic} {records} [{done}] [@] | {topic} @ | @ {topic} {records} | {topic}: which {records} {had} [@]? | On {topic}, what {happened} [@]?
    | {any} [any] [{past}] {records} {about} {topic} [@]? | {any} any {topic} [{records}] [@]? | {any} a {topic} {record} [@]?
    | {any} anything {about} {topic} [@]? | Any {records} {about} {topic} [@]? | Any {topic} [{records}] @? | Anything {about} {topic} [@]?
    | Who {came} [@] {about} {topic}? | Which {records} {came} {about} {topic} [@]? | Has anyone {came} {about} {topic} [@]?
    | Which {records} {came} because {story}? | In which {records} did {topic} {cited} [@]? | Where do we discuss {topic}?
    | What {happened} [@] about {topic}? | How often have we seen {topic}? | I have a new {record} on {topic}. {any} {past} {records}?
    | I'm drafting something on {topic}, what {past} {records} {had}? | Which {records} {cite} [{sum}] # [@]?
    | In which {records} does [{sum}] # {cited}? | {show} [the] {records} that {cite} [{sum}] # | {show} everything {about} #
    | {records} [{about}] # | Where does [{sum}] # {cited}? | # {records} | {any} any {records} {about} [{sum}] #? | Where did we {cite} #?
    | {records} quoting # | Which {records} {had} with N [@]? | {show} the {records} with N [@] | N {records} about {topic}
    | [{show}] everything {about} {thing} | everything [{have}] {about} {topic} [@] | [{show}] {records} about {thing} [@]
    | Which {records} {treat} {thing}? | {show} the {records} in which {story} [and {story}] | {records} {about} {topic} or {topic} [@]
    | What {happened} at {place} @? | What was on {place} @? | Which {records} came through {place} @? | What hit {place} @?
    | {make} a {digest} of {place} @ | What did {place} handle @? | Which {records} {had} in {place} [@] {about} {topic}?
    | How busy was {place} @? | What kind of {records} {had} @? | What did our {record} look like @? | What about @?
    | I'd like to know what {happened} @ | {show} the full {digest} of {records} {done} @ | {could} {show} what {happened} @?
    | Which {topic} {came} about {topic}? | Which {records} deal with {topic} [@]? | Which {records} were {done} @?
  typed_lists: >
    What did we {decide} [@]? | What did we {decide} with N [@]? | What was {decided} [@]? | What have we {decided} [for N]?
    | What {decision} were made [@] [about {topic}]? | {show} [the] {decision} [{have}] [@] | {decision} [on N] @ | What {problem} {had} [@]?
    | Which {problem} {had} with N [@]? | {any} any {problem} [with N] @? | {show} the {problem} [{done}] [@] | {problem} @
    | What {problem} {had} with {thing}? | What is [still] {owed} [on N] [@]? | What's {owed} [for {thing}]? | {any} anything {owed} [with N]?
    | What {task} {had} [@]? | {show} [the] [open] {task} [for N] [@] | {owed} {task} [for N] | What are the {task} [on N]?
    | What {question} {had} [@]? | What {question} did N ask? | {show} the [open] {question} [from N] [@] | Which {question} are unanswered?
    | What did we {concluded} [@]? | What {conclusion} did we reach [@]? | {show} the {conclusion} [@] | What were the {conclusion} @?
  typed_facts: >
    What did we {decide} about {thing}? | What did N {decide} regarding {thing}? | What was {decided} about {thing}?
    | What did we {concluded} about {thing}? | What are the {conclusion} of {thing}?
  facts: >
    What is the {detail} of {thing}? | What was the {detail} on {thing} @? | {show} the {detail} of {thing} | {detail} of {thing}
    | What {detail} does {thing} have? | Which {details} does {thing} set? | What are the {details} of {thing}? | What's N's {detail}?
    | {could} {show} the {detail} for {thing}? | What {detail} did we {decide} for {thing}? | When was {thing} {decided}?
    | What does {thing} say about {topic}? | What did N say about {thing} [@]? | What happened with {thing}? | Where are we on {thing}?
    | What is {thing} about? | Who is handling {thing}? | How much did {thing} cost [@]? | When does {thing} expire? | Why is it that {story}?
    | What happens if {story}? | In {thing}, what is the {detail}? | {thing}: what's the {detail} now? | Has the {detail} of {thing} changed?
    | What is {topic}? | By when must we answer {thing}? | What {details} did we quote N? | What do the {details} of {thing} add up to?
    | Is there a {detail} in {thing}? | Is {thing} still on? | N {detail} [@] | How much is {owed} on {thing}? | Who {decided} {thing}?
    | What does # require for {topic}? | {show} when {thing} was signed | What {detail} did we give N [@]?
  plain_facts: >
    How much does the surveyor charge? | Who signed the agreement? | What notice does the contract require? | Why was the order cancelled?
    | Where was the founder born? | How is the bonus calculated? | Was the fine paid [@]? | Can we sublet the premises?
    | What papers are needed to register the company? | Which products does the company sell? | What did we advise the client?
    | What changed in the second draft? | Did they accept the offer? | How many employees does it have [@]? | What risks does the report point out?
    | What hobbies does N have? | Which countries has N visited? | What did N buy for his sister [@]? | Which of the two companies is older?
    | Does the group have any debt maturing soon? | Are there any penalties for late delivery in this contract? | What drove the fall in profit @?
    | What kind of music does she like? | Has N reported any material losses @? | Explain the expenses policy | Tell me the agreed price
    | Compare the sales of both subsidiaries | Calculate the ratio from the balance sheet | Summarise the opinion | Tell me about N's situation
    | date of the trial | the notary's phone number | company gross margin @ | Who must pay the legal costs? | Who is liable for breakdowns?
    | Who has to keep the records safe? | Which law governs the agreement? | Which bank granted the loan? | Which taxes apply to the sale?
    | Where are the keys kept? | Must we give warning before entering? | Which duties does the seller take on under the deed?
    | Which river runs through the capital? | What do octopuses eat? | What materials did the Romans use for bridges? | What is glass made of?
    | Which animals live in the cave? | Who won the final @? | In what year did the painter die? | How many moons has N got? | What is the red valve for?
    | Which disease caused the famine @? | What instrument did her mother play? | Where did N travel @? | What did N paint @? | What were N's revenues @?
    | What activities has N done with her children? | What events did N attend @? | Which books has N read? | What problems did N have with his car?
    | How much did we invoice @? | How many parts were rejected in the batch? | What time is the hearing @? | Did N sign in the end?
    | Do we have N's power of attorney yet? | Did we send the letter to N? | Has the payment from N arrived? | Which court is hearing the N claim?
    | How much does N owe us? | What did the other side offer? | What documents did the bank ask N for? | Which witnesses did the defendant call?
    | Who came from the insurer to the inspection? | Do we have to attend in person? | I need to know how much N wants | Remind me what time we meet N
    | N says he was not paid, is that right? | Is the offer above the valuation? | Who is N? | What does N stand for? | Whose van is it?
    | Which machine failed on the night shift? | Who do I talk to about payroll? | Which supplier came out cheaper? | How long has N worked there?
    | What measures were taken after the spill? | What does N think of the plan? | Any idea when the lease ends? | What are the major segments of N @?
    | How much is claimed in #? | Who is the client in #? | Has # been paid? | What does # say? | total for # | When is # due?
    | How many bottles go in a crate? | How much have we spent on couriers @? | How many desks do we rent at the new site?
    | What substance gives leaves their colour? | What document does customs require to release the load? | Where does the name come from?
    | In which city did the first shop open? | Who invented an engine with no pistons? | Where do storks nest? | Who looks after new starters?
    | What did N ask for in her last email? | What do we have to pay for the transfer? | Have we heard back from the court?
    | Have we got the annex signed? | Is there a date for the mediation? | So what did we charge him? | latest date to lodge the appeal
    | what day is the inspector coming | who has the keys to the store | N is on the phone, what do I tell her about the refund?
    | Are we still with the same haulier or did we switch? | Which bank do we use for payroll? | Are we in time for the return?
    | Why did N {decide} to move? | How did N get over the {problem} with the engine? | Which treaty ended the war? | Who did they sell the farm to?
    | What tools do crows use to get at grubs? | What has to be handed over before signing? | What's the latest figure they gave us?
    | Would N enjoy living abroad? | What is N's favourite dish? | When did N join the club? | What does N plan to do @? | Where was N @?
    | Is N a profitable business as of @? | Did N's margin improve @? | Which division of N grew the most @? | What is the @ net debt of N?
    | Was there a rise in inventory @? | What are the main markets that N serves? | What share of N's sales came from exports @?
