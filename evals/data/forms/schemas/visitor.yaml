title: Register a visitor
required: [visitorName, email, arrival]
properties:
  visitorName: {type: string}
  company: {type: string}
  email: {type: string, format: email}
  phone: {type: string}
  arrival: {type: string, format: date}
  parking: {type: boolean, description: Whether a parking space is needed}
