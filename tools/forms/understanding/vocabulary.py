"""Everyday words that tell what a field is about, or what a value is for."""

from functools import lru_cache

from tools.language.quantities import TIME_WORDS, currency_words
from tools.language.words import FUNCTION_WORDS, content_words, stem, words


@lru_cache(maxsize=20_000)
def roots(text: str) -> frozenset[str]:
    """The stems of a text's words in both languages, since a label does not say which it is in."""
    return frozenset(stem(word, language) for word in content_words(text) for language in ("es", "en"))


def _set(text: str) -> frozenset[str]:
    return frozenset(words(text))


MONEY, HEADCOUNT, DAYS, PLACE, PERSON = "money", "headcount", "days", "place", "person"
# A number's unit and a field's label mean the same when they share a group.
UNITS = {
    MONEY: _set("""
        amount price cost total budget fee value worth salary money sum revenue importe precio coste costo
        monto presupuesto honorarios valor salario sueldo dinero buck bucks
        """) | currency_words(),
    DAYS: _set("night nights noche noches").union(TIME_WORDS["days"], TIME_WORDS["weeks"]),
    "hours": _set("h hrs").union(TIME_WORDS["hours"]),
    "minutes": _set("minute minutes min mins minuto minutos"),
    "months": frozenset(TIME_WORDS["months"]),
    "years": _set("age edad").union(TIME_WORDS["years"]),
    "distance": _set("km kilometres kilometers miles mileage distance kilómetros distancia"),
    "share": _set("percent percentage probability discount porcentaje probabilidad descuento"),
    "rooms": _set("room rooms habitación habitaciones sala salas"),
    HEADCOUNT: _set("""
        people person persons adult adults guest guests attendee attendees participant participants
        passenger passengers traveler travelers traveller travellers group party seat seats ticket tickets
        places headcount persona personas adulto adultos asistente asistentes participantes invitados
        pasajero pasajeros viajero viajeros grupo plaza plazas asiento asientos entrada entradas billete
        billetes
        """),
}  # fmt: skip
CURRENCIES = {code: currency_words(code) for code in ("EUR", "USD", "GBP")}
SUBJECTS = {
    PERSON: _set("""
        recipient receiver beneficiary payee contact person employee manager approver owner visitor who
        destinatario beneficiario contacto persona empleado responsable visitante
        """),
    PLACE: _set("""
        city town location destination origin address where country region site office venue ciudad
        localidad ubicación lugar destino origen dirección país región sede oficina
        """),
}  # fmt: skip

FROM, TO = "from", "to"
ROLES_IN_LABELS = {
    FROM: _set("""
        from origin source start starting begin first since checkin pickup sender desde origen inicio
        comienzo primer entrada ida remitente
        """),
    TO: _set("""
        to destination end ending last until checkout return dropoff recipient receiver beneficiary payee
        hasta destino fin final último vuelta regreso destinatario beneficiario
        """),
}  # fmt: skip
# Arriving opens a stay but closes a journey, so times and things each have their own cues.
ROLES_OF_TIMES = {
    FROM: _set("""
        from since start starts starting begin begins beginning checkin arrive arriving arrival first desde
        partir empieza empiezo empezar empezando comienza inicio entrada llego llegada llegando primer
        """),
    TO: _set("""
        until till til through thru end ends ending finish finishing checkout leave leaving depart departing
        last hasta fin final termina termino terminar terminando acaba acabo salida salgo último
        """),
}  # fmt: skip
ROLES_OF_THINGS = {
    FROM: _set("from out leave leaves leaving depart departs departing my our desde salgo saliendo mi"),
    TO: _set("to into towards visit visiting reach arriving his her their hacia hasta su"),
}
LOCATIVES = _set("in near around en cerca")
ARTICLES = _set("the a an el la los las")
COURTESIES = _set("please pls thanks thank asap porfa gracias")
COPULAS = _set("is be as to s es sea será como")
NEGATIONS = _set("no not t dont without never sin ni nunca")
PAST = _set("""
    report claim expense expenses incident finding complaint birth born occurred happened detected received
    issued paid purchased gasto gastos incidente incidencia hallazgo queja reclamación nacimiento ocurrido
    detección detectado emisión recepción reembolso
    """)  # fmt: skip

# What surrounds a value without being part of it: asking, wanting, going, changing, and courtesies.
COMMON = (
    FUNCTION_WORDS["es"].union(FUNCTION_WORDS["en"], *ROLES_OF_TIMES.values(), *ROLES_OF_THINGS.values())
    | LOCATIVES
    | COURTESIES
    | _set("""
        want wanted wanna need needs needed like love prefer wish hope think thinking guess believe know
        mean meant plan planning decided feel interested looking look search find check see watch show get
        getting got give take taking make making made put set let lets go going gonna head heading headed
        come travel traveling travelling stay staying live located send sending use using try help keep add
        create open book reserve buy purchase order request report pay choose pick change changed update
        switch move correct fix say said tell call called named available possible disponible posible ask
        fill submit confirm continue work works sounds sound seems remember must may won im id ill dont
        thats hi hello hey dear sorry oh ah um hmm well ok okay alright yes yeah yea
        nah yep yup sure nope wait actually instead rather maybe perhaps probably really only still again
        now soon right fine good great nice perfect cool awesome excellent best better wrong new another
        same different one ones something somewhere anything anywhere someone somebody nothing none whatever
        else idea mind matter place thing time date number name area around sir legajo yet more much many
        however though although quiero quisiera querría quería necesito necesitamos gustaría prefiero creo
        pienso sé digo dije busco busca buscar ver ir voy vamos viajo viajar viaje estaré será sería pon
        ponlo ponla ponle poner haz hazlo hacer dame dar deja usa usar crea crear abre abrir añade añadir
        pide pedir solicito solicitar reserva reservar registra registrar anota apunta envía enviar manda
        mandar compra comprar paga pagar cambia cámbialo cámbiala cambiar corrige mueve puede puedes puedo
        podrías debe ayuda ayúdame favor hola buenas buenos perdón perdona oye vale bueno bien
        claro espera mejor realidad quizá quizás solo ahora luego nuevo nueva todavía aún mismo misma vez
        ninguno ninguna alguien idea igual da cosa sitio fecha hora número nombre correcto perfecto
        whoever wherever whichever whenever anybody anyone everyone except close closer nearby closest nearest
        hang hold moment recommend suggest suit suits nicely used usual usually consider choice option options
        somehow anyway kindly possibly mostly certainly surely simply momento siempre quienquiera cualquiera
        recomienda recomiéndame sugiere miro mirar habitual cercano opción opciones nobody nadie
        haven hasn hadn aren weren wouldn couldn shouldn cannot replace swap sustituye reemplaza
        """)
)  # fmt: skip
