title: Create a sales opportunity
description: Add a possible engagement to the sales pipeline.
x-en:
  words: [deal, lead, prospect]
x-es:
  title: Crear una oportunidad de venta
  description: Añade un posible encargo a la cartera comercial.
  words: [oportunidad comercial]
x-examples:
  - Create a sales opportunity
  - Log a new deal with Harbor Foods for 12,000 euros
  - Crea una oportunidad de venta
  - Da de alta una oportunidad con Transportes Ibarra
type: object
required: [owner, customer, name, amount, closing, stage]
properties:
  owner:
    type: string
    title: Owner
    x-es: {title: Responsable}
    x-login: user
  customer:
    type: integer
    title: Customer
    x-en: {question: "Which customer is it for?", words: [client]}
    x-es: {title: Cliente, question: "¿Para qué cliente es?"}
    x-choices: {database: quality, sql: "SELECT id, name FROM customers ORDER BY name"}
  name:
    type: string
    title: Name
    maxLength: 120
    x-en: {question: "What shall we call it?"}
    x-es: {title: Nombre, question: "¿Qué nombre le ponemos?"}
  amount:
    type: number
    title: Amount (EUR)
    exclusiveMinimum: 0
    x-en: {question: "How much is it worth, in euros?"}
    x-es: {title: Importe (EUR), question: "¿De qué importe es, en euros?"}
  closing:
    type: string
    format: date
    title: Expected close
    x-en: {question: "When do you expect to close it?"}
    x-es: {title: Cierre previsto, question: "¿Cuándo esperas cerrarla?", words: [cerrar]}
  stage:
    type: string
    title: Stage
    enum: [prospect, proposal, negotiation]
    default: prospect
    x-en:
      labels: {prospect: Prospect, proposal: Proposal, negotiation: Negotiation}
    x-es:
      title: Fase
      labels: {prospect: Prospección, proposal: Propuesta, negotiation: Negociación}
  contact:
    type: string
    format: email
    title: Contact email
    x-es: {title: Correo de contacto}
x-rules:
  - check: closing >= today
    field: closing
    message: {en: It cannot be in the past., es: No puede ser una fecha pasada.}
