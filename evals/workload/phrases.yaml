# `{name}` stands for any entry of that list, or for a value that the writer makes up.
shared:
  first: [Ana, Luis, Marta, Pablo, Irene, Diego, Sofía, Hugo, Clara, Iván, Olivia, James, Grace, Henry, Amara, Oliver,
    Chloe, Ravi, Nora, Felix, Teresa, Samuel, Leire, Owen]
  last: [Núñez, Ortega, Vidal, Soto, Paredes, Castaño, Roldán, Quiroga, Iglesias, Barros, Walsh, Bennett, Hughes, Patel,
    Lindqvist, Foster, Moreau, Keane, Adeyemi, Sutton, Aranda, Whitlock, Echeverría, Doyle]
  person: ["{first} {last}"]
  city: [Sevilla, Rosario, Bilbao, Valparaíso, Lima, Zaragoza, Monterrey, Bristol, Leeds, Dublin, Boston, Toronto,
    Glasgow, Porto, Rotterdam, Denver]
es:
  company: ["{trade} {last}"]
  trade: [Talleres, Conservas, Grupo, Construcciones, Textiles, Laboratorios, Viveros, Hoteles, Aceros, Editorial]
  topic: [impago del alquiler, despido durante una baja médica, reparto de una herencia, defectos de construcción,
    uso indebido de una marca, accidente en el almacén, inspección de Hacienda, custodia de los hijos, fuga de datos,
    retraso en la entrega, competencia desleal, licencia de obras, vertido al río, horas extra sin pagar,
    disolución de la sociedad, cláusula abusiva de la hipoteca, negligencia médica, estafa por internet,
    ruido de los vecinos, permiso de residencia, avería de la maquinaria, concurso de acreedores,
    acoso en el trabajo, expropiación de una finca]
  paper: [el contrato, el informe pericial, la póliza, el acta, la escritura, el presupuesto, la nómina, el albarán,
    el extracto bancario, la notificación, el inventario, el certificado]
  step: [presentar un recurso, pedir una prórroga, negociar un acuerdo, enviar un requerimiento, citar a los testigos,
    revisar las cuentas, suspender los pagos, solicitar un embargo, encargar una tasación, acudir a mediación]
  reason: [faltan dos firmas, el plazo está a punto de vencer, la otra parte no contesta, las cifras no cuadran,
    han aparecido pruebas nuevas, el seguro se niega a pagar, el juzgado va con retraso, el cliente prefiere evitar el juicio]
  item: [Ventas, Coste de las ventas, Gastos de personal, Amortizaciones, Existencias, Deudores, Tesorería,
    Deuda a largo plazo, Proveedores, Provisiones, Gastos financieros, Inversiones, Alquileres, Impuestos]
  sentence:
    - "{person} llamó ayer desde {city} por el asunto de {topic}."
    - "Tenemos que {step} antes del {date}, porque {reason}."
    - "¿Ha llegado ya {paper} de {company}?"
    - "{company} reclama {amount} euros por {topic}, y lo apoya en {paper} que firmó {person}."
    - "En el expediente {code} consta que {reason}."
    - "Mi consejo es {step} y, si {company} no cede, {step}."
    - "Según {paper} del {date}, quedan pendientes {amount} euros."
    - "No me fío de lo que dice {person}, sobre todo ahora que {reason}."
    - "Decidimos {step}; {person} se encarga y nos informa la semana que viene."
    - "En {city} vimos un caso parecido de {topic}, que se cerró en {count} meses por {amount} euros."
    - "¿Qué pasa si {reason} y {company} decide {step}?"
    - "La sede de {city} redujo sus costes un {count} por ciento tras {step}."
  question:
    - "¿Qué casos de {topic} tratamos{when}?"
    - "¿Qué dijo {person} sobre {paper}{when}?"
    - "¿Cuánto reclamó {company}{when}?"
    - "¿Por qué hubo que {step} en {city}{when}?"
  window: [" en {month}", " durante {year}", " en el primer trimestre de {year}"]
en:
  company: ["{last} {trade}"]
  trade: [Motors, Foods, Holdings, Builders, Textiles, Labs, Shipping, Hotels, Steel, Press]
  topic: [unpaid rent, dismissal during sick leave, a contested will, building defects, trademark infringement,
    a warehouse accident, a tax inspection, child custody, a data leak, late delivery, unfair competition,
    planning permission, river pollution, unpaid overtime, winding up the company, an unfair mortgage term,
    medical negligence, online fraud, noisy neighbours, a residence permit, faulty machinery, insolvency,
    workplace harassment, compulsory purchase of land]
  paper: [the contract, the expert's report, the policy, the minutes, the deed, the estimate, the payslip,
    the delivery note, the bank statement, the notice, the inventory, the certificate]
  step: [file an appeal, ask for an extension, negotiate a settlement, send a formal demand, call the witnesses,
    review the accounts, suspend payments, freeze the assets, order a valuation, go to mediation]
  reason: [two signatures are missing, time is about to run out, the other side will not answer,
    the figures do not add up, new evidence has turned up, the insurer refuses to pay, the court is running late,
    the client would rather avoid a trial]
  item: [Sales, Cost of sales, Staff costs, Depreciation, Inventories, Receivables, Cash, Long-term debt, Payables,
    Provisions, Finance costs, Investments, Leases, Taxes]
  sentence:
    - "{person} rang from {city} yesterday about {topic}."
    - "We have to {step} before {date}, because {reason}."
    - "Has {company} sent us {paper} yet?"
    - "{company} claims {amount} euros over {topic}, relying on {paper} that {person} signed."
    - "File {code} shows that {reason}."
    - "My advice is to {step} and, if {company} will not move, to {step}."
    - "According to {paper} of {date}, {amount} euros are still owed."
    - "I doubt what {person} says, all the more now that {reason}."
    - "We decided to {step}; {person} will see to it and report back next week."
    - "We had a similar case of {topic} in {city}, which closed in {count} months for {amount} euros."
    - "What happens if {reason} and {company} chooses to {step}?"
    - "The {city} office cut its costs by {count} per cent once it agreed to {step}."
  question:
    - "Which cases of {topic} did we discuss{when}?"
    - "What did {person} say about {paper}{when}?"
    - "How much did {company} claim{when}?"
    - "Why did we have to {step} in {city}{when}?"
  window: [" in {month}", " during {year}", " in the first quarter of {year}"]
