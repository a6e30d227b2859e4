title: Claim an expense
x-es: {title: Pasar un gasto}
required: [category, amount, day]
properties:
  category:
    title: Category
    enum: [meals, transport, lodging, training]
    x-en: {labels: {meals: [Meals, lunch, dinner], transport: [Transport, taxi, train], lodging: [Lodging, hotel]}}
    x-es:
      title: Categoría
      labels: {meals: [Comidas, cena], transport: [Transporte, taxi, tren], lodging: [Alojamiento, hotel], training: Formación}
  amount: {type: number, title: Amount, x-es: {title: Importe}}
  day: {type: string, format: date, title: Date, x-es: {title: Fecha}}
  supplier: {type: string, title: Supplier, x-es: {title: Proveedor}}
  billable: {type: boolean, title: Billable, default: false, x-es: {title: Facturable}}
