title: Solicitar un viaje
required: [origen, destino, ida, vuelta, medio]
properties:
  origen: {type: string, title: Origen}
  destino: {type: string, title: Destino}
  ida: {type: string, format: date, title: Fecha de ida}
  vuelta: {type: string, format: date, title: Fecha de vuelta}
  medio: {title: Medio de transporte, enum: [tren, avión, coche]}
  anticipo: {type: number, title: Anticipo, description: Importe que se adelanta}
  motivo: {type: string, title: Motivo}
