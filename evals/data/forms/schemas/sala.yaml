title: Reservar una sala
required: [sala, fecha, hora_inicio, hora_fin, asistentes]
properties:
  sala: {title: Sala, enum: [Cervantes, Machado, Rosalía de Castro]}
  fecha: {type: string, format: date, title: Fecha}
  hora_inicio: {type: string, format: time, title: Hora de inicio}
  hora_fin: {type: string, format: time, title: Hora de fin}
  asistentes: {type: integer, title: Asistentes, minimum: 1, maximum: 40}
  proyector: {type: boolean, title: Proyector, default: false}
