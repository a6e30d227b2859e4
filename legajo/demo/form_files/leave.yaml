title: Request leave
description: Ask for holiday or other days off.
x-en:
  words: [holiday, vacation, time off, day off, days off, week off, PTO, absence]
x-es:
  title: Solicitar vacaciones o permiso
  description: Pide vacaciones u otros días libres.
  words: [día libre, días libres, ausencia, asuntos propios, licencia]
x-examples:
  - I'd like to request leave
  - Book me a holiday from 2 to 6 June
  - Quiero pedir vacaciones
  - Necesito un día libre el viernes
type: object
required: [employee, kind, start, end]
if: {properties: {kind: {const: unpaid}}, required: [kind]}
then: {required: [reason]}
properties:
  employee:
    type: string
    title: Employee
    x-es: {title: Solicitante}
    x-login: user
  kind:
    type: string
    title: Type
    enum: [holiday, personal, unpaid]
    default: holiday
    x-en:
      labels: {holiday: [Holiday, vacation, annual leave], personal: Personal, unpaid: [Unpaid, without pay]}
    x-es:
      title: Tipo
      labels: {holiday: Vacaciones, personal: Asuntos propios, unpaid: [Sin sueldo, no retribuido]}
  start:
    type: string
    format: date
    title: First day
    x-en: {question: "What is your first day off?"}
    x-es: {title: Primer día, question: "¿Qué día empiezas?"}
  end:
    type: string
    format: date
    title: Last day
    x-en: {question: "What is your last day off?"}
    x-es: {title: Último día, question: "¿Cuál es el último día?"}
  reason:
    type: string
    title: Reason
    x-when: kind == 'unpaid'
    x-en: {question: "What is the reason?"}
    x-es: {title: Motivo, question: "¿Cuál es el motivo?"}
x-lookups:
  days_left:
    database: quality
    sql: >-
      SELECT days_left FROM leave_balances JOIN employees ON employees.id = employee_id
      WHERE login = :user AND year <= :year ORDER BY year DESC LIMIT 1
x-rules:
  - check: end >= start
    field: end
    message: {en: The end cannot be before the start., es: El final no puede ser anterior al inicio.}
  - check: kind != 'holiday' or workdays(start, end) <= days_left
    field: end
    message:
      en: That is {workdays(start, end)} working days, and you have {days_left} left.
      es: Son {workdays(start, end)} días laborables y te quedan {days_left}.
