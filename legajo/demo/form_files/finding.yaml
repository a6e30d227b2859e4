title: Report a finding
description: Record a nonconformity or an observation in the quality system.
x-en:
  words: [nonconformity, non-conformity, NC, incident, deviation]
x-es:
  title: Registrar un hallazgo
  description: Anota una no conformidad o una observación en el sistema de calidad.
  words: [no conformidad, incidencia, desviación]
x-examples:
  - Report a finding
  - Open a nonconformity for a missed filing deadline
  - Quiero registrar un hallazgo
  - Abre una no conformidad por un plazo vencido
type: object
required: [reporter, description, severity, detected]
if: {properties: {severity: {const: major}}, required: [severity]}
then: {required: [containment]}
properties:
  reporter:
    type: string
    title: Reported by
    x-es: {title: Informa}
    x-login: user
  description:
    type: string
    title: Description
    minLength: 10
    x-en: {question: "What happened?"}
    x-es: {title: Descripción, question: "¿Qué ha ocurrido?"}
  severity:
    type: string
    title: Severity
    enum: [major, minor, observation]
    x-en:
      question: How serious is it?
      labels: {major: [Major, serious, critical], minor: [Minor, slight], observation: Observation}
    x-es:
      title: Gravedad
      question: ¿Qué gravedad tiene?
      labels: {major: [Mayor, grave, crítica], minor: [Menor, leve], observation: Observación}
  containment:
    type: string
    format: textarea
    title: Immediate action
    x-when: severity == 'major'
    x-en: {question: "What has been done to contain it?"}
    x-es: {title: Acción inmediata, question: "¿Qué se ha hecho para contenerlo?"}
  project:
    type: integer
    title: Project
    x-es: {title: Proyecto}
    x-choices: {database: quality, sql: "SELECT id, name FROM projects ORDER BY name"}
  detected:
    type: string
    format: date
    title: Detected on
    default: today
    x-tense: past
    x-es: {title: Fecha de detección, words: [detectado]}
x-rules:
  - check: detected <= today
    field: detected
    message: {en: It cannot be in the future., es: No puede ser una fecha futura.}
