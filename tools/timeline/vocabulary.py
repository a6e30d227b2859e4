"""How agreements and their changes are worded. Every pattern is for folded text."""

import re

from tools.language.sentences import ORDINAL


def _any(words: str) -> re.Pattern[str]:
    """A pattern for space-separated alternatives. `_` stands for a space, and `*` for the rest of a word."""
    choices = "|".join(words.split()).replace("_", " ").replace("*", r"\w*")
    return re.compile(rf"\b(?:{choices})\b")


# Things that have one value at a time, each under its names in both languages.
_ATTRIBUTES = {
    "rent": "renta alquiler arriendo canon rent rental",
    "deposit": "fianza deposito deposit",
    "fee": "honorarios? iguala tarifas? cuota fees? retainer (?:hourly|daily)_rate",
    "price": "precio coste? costo cuesta price costs?",
    "pay": "salario sueldo remuneracion salary wages?",
    "budget": "presupuesto budget",
    "interest": "interes(?:es)? interest",
    "discount": "descuento discount",
    "penalty": "penalizacion penalidad multa penalty",
    "commission": "comision commission",
    "settlement": "indemnizacion settlement severance compensation",
    "limit": "limite tope limit cap threshold liability",
    "premium": "prima premium",
    "notice": "preaviso notice",
    "warranty": "garantia warranty",
    "term": "plazo dura duracion vigencia venc* caduca fecha_limite terms? duration deadline due expir*",
    "hearing": "audiencia vista juicio hearing trial",
    "delivery": "entrega delivery",
    "audit": "auditoria audit",
    "signing": "cierre escritura closing signing",
    "meeting": "reunion cita junta meeting appointment",
    "address": "domicilio direccion address",
    "phone": "telefono movil phone",
    "email": "correo email e-mail",
    "holder": """lleva llevara llevar llevando a_cargo encargad[oa] encarga responsable asume
        asignad[oa] contacto handles? handling handled in_charge leads takes_over taken_over took_over
        assigned responsible contact""",
}
ATTRIBUTES = {name: _any(words) for name, words in _ATTRIBUTES.items()}
# The attributes whose value may be a date.
DATED = {"term", "hearing", "delivery", "audit", "signing", "meeting"}
# The attributes whose value is free text.
WRITTEN = {"address", "phone", "email"}

CHANGE = _any(
    """ahora nuev[oa]s? pasa* sub[ei]* baj[ao] bajar* aument* increment* reduc* rebaj* actualiz* modific*
    cambi* corrig* correccion rectific* perdon aplaz* pospu* pospo* adelant[ao] reprogram* traslad* prorrog*
    ampli[ao] sustitu* reemplaz* asume adenda anexo enmienda en_lugar_de en_vez_de a_partir now new rises?
    rose rais* increas* goes_up went_up drops? dropped lower* cut updat* amend* chang* revis(?:ed|es)
    correct(?:ed|ion) sorry moved? moves postponed rescheduled adjourned extended replac*
    (?:takes?|taken|took)_over instead addendum effective"""
)
PROPOSAL = _any(
    """borrador propuesta propon* propus* ofert* ofre[cz]* contraoferta sugier* sugiri* plante[ao] pid[eoi]*
    solicit[ao] quier[eo]n? quisiera pretend* podria* seria* y_si si_acept* negociando draft propos* offer*
    counteroffer suggest* asks? asked asking wants? request(?:s|ed|ing) could would might what_if how_about
    negotiating quote"""
)
AGREED = _any(
    """acord[aoe]* acepta(?:mos|d[oa]|ron)? acepto aprobad[oa] aprob(?:o|amos) firmad[oa] firm(?:o|amos)
    pact(?:o|amos|ad[oa]) agreed accept(?:s|ed)? approved signed"""
)
YES = _any(
    "de_acuerdo acepto aceptamos aceptado trato_hecho conforme agreed deal accepted (?:we|i)_(?:accept|agree)"
)
NOT = _any("no not sin nunca never if si rechaz* reject* declin* pendiente pending unsigned")
DRAFT = _any("borrador draft sin_firmar unsigned")
AMENDMENT = _any("adenda anexo enmienda novacion modificacion addendum amendment variation")
# Refused, denied, or hanging on a condition.
UNSETTLED = re.compile(
    r"^(?:si|if|en caso de|should) |\b(?:rechaz|reject|declin|refus|descart)"
    r"|(?:\bno|\bnot|n't) (?:se |be )?(?:sub|baj|aument|cambi|pas[ao]|aplaz|acept|ris|rais|increas"
    r"|chang|mov|go)"
)
NUMBERED = re.compile(
    r"\b(?:piso|planta|local|nave|lote|oficina|unidad|plaza|fase|unit|flat|apartment"
    r"|floor|suite|lot|office|phase)"
    r" (?:n\S{0,3} |#)?(\d{1,3}[a-z]?)\b"
)
HEDGE = _any(
    """creo creia me_parece al_parecer supuestamente sostiene alega afirma asegura quizas? think thought
    believes? apparently supposedly claims? alleges? insists? maybe perhaps"""
)
ALSO = _any("tambien ademas otr[oa] segund[oa] adicional also too another second additional")
# A payment or a result is true for ever, and the next one does not replace it.
TRANSACTION = _any(
    """pago_(?!de|del|es)* pagamos pague pagaron pagad[oa] abono abonamos cobr(?:o|amos|aron) transferencia
    recibo factur* ingres* gast(?:o|amos|aron) ventas adeuda paid received invoic* billed transferred spent
    revenues? sales owes"""
)
MINE = _any("mi mis me gano ganaba cobro cobraba my i")
TAKES_EFFECT = re.compile(
    r"(?:efectos?|vigor|vigente|vigencia|rige|effect|effective|force|applies)(?: \w+){0,2} $"
)
ASKS_HOW_MUCH = _any(
    "cuant[oa]s? importe monto cantidad how_much how_many amount what_do(?:es)?_.*_(?:pay|charge)"
)
ASKS_A_MEASURE = _any(
    """(?:cuant[oa]s|how_many)(?!_(?:euros|pesos|dolares|dollars|pounds)) mid(?:e|en) pesan? ocupan? tardan?
    superficie weighs? measures?"""
)
ASKS_WHEN = _any("cuando que_dia fecha when what_day dated?")
ASKS_WHO_OR_WHY = _any("quien(?:es)? por_que who whom why")
FIRST_VALUE = _any(
    "original* inicial* al_principio antes anterior* initial* at_first before previous* used_to"
)
# Words of titles and forms of address, which have capitals and name nobody.
NOBODY = _any(
    rf"""{ORDINAL} reunidos clausulas estipulaciones exponen mil millon(?:es)? euros dolares dna
    customer supplier provider
    company buyer seller employer employee contractor lessor lessee dated date fecha
    arrendamiento compraventa prestacion servicios suministro local negocio vivienda marco master services
    supply purchase employment commercial
    politica circular visita comunicado resumen seguimiento revision consulta mensaje documento
    policy summary review visit message document engagement follow
    contrato acuerdo acta nota notas minuta carta informe clausula llamada caso expediente cliente
    abogad[oa] arrendador* arrendatari* inquilin* partes? sr sra don dona dr dra hola buen[oa]s gracias ok
    vale usd eur iva contract agreement lease minutes notes? letter report memo call clause section case
    matter client lawyer landlord tenant party parties mr mrs ms hi hello dear thanks yes vat re fwd chat
    whatsapp final"""
)
DOCUMENT_NOUN = (
    r"(?:documentos?|archivos?|ficheros?|adjuntos?|contratos?|convenios?|acuerdos?|informes?|actas?|escritos?"
    r"|demandas?|sentencias?|polizas?|facturas?|procedimientos?|politicas?|manual(?:es)?|anexos?|adendas?"
    r"|cartas?|correos?|memorias?|propuestas?|ofertas?|textos?|documents?|files?|attachments?|contracts?"
    r"|agreements?|leases?|reports?|minutes|filings?|complaints?|judge?ments?|polic(?:y|ies)|invoices?"
    r"|procedures?|manuals?|amendments?|letters?|emails?|memos?|proposals?|pdfs?|10 [kq]|chats?|transcripts?)"
)
DOCUMENT = re.compile(rf"\b{DOCUMENT_NOUN}\b")
