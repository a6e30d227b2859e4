import json

import pytest

from agents.rag.flow import build
from tests.support.scripted_model import scripted
from tools.models.chat import open_model
from tools.task import Task
from tools.text.language import detect_language
from tools.turn import Turn

__all__ = ["scripted"]

LEASE = """# Contrato de arrendamiento de la nave de Olmedo

En Burgos, a 10 de enero de 2024.

## Primera. Renta

La renta mensual de la nave es de 900 euros.

## Segunda. Fianza

El arrendatario entrega una fianza de 1.800 euros.

## Tercera. Reclamaciones

Los defectos deberán reclamarse en un plazo de diez días hábiles desde la notificación.
"""
OFFICE = """# Contrato de arrendamiento de la oficina de Quiroga

En León, a 2 de febrero de 2024.

## 1. Renta

La renta mensual de la oficina es de 640 euros.

## 2. Aparcamiento

Se incluyen dos plazas de garaje.
"""
MEETINGS = [
    (
        "Despido de Marín",
        "2023-08-03",
        "Marín: Me despidieron sin preaviso.\nAna: Reclamaremos la indemnización.",
    ),
    ("Herencia de Soto", "2023-08-21", "Soto: Mi padre murió sin testamento.\nAna: Abriremos la sucesión."),
    ("Marca de Lagar", "2023-10-02", "Lagar: Copiaron nuestro logotipo.\nAna: Mis honorarios son 500 euros."),
]


def conversations(meetings):
    listed = [{"titulo": title, "fecha": day, "contenido": text} for title, day, text in meetings]
    return json.dumps({"conversaciones": listed})


@pytest.fixture
def add(legajo):
    return lambda name, text, **options: legajo.sources.upload(name, text.encode(), **options).sources


@pytest.fixture
def firm(add):
    """The ids of the lease and of the office's contract, in a workspace that has three meetings too."""
    add("reuniones.json", conversations(MEETINGS))
    return add("nave.md", LEASE) + add("oficina.md", OFFICE)


@pytest.fixture
def ask(services, events):
    """One run of the agent alone, with the workspace's model if one is named."""
    flow = build(services)

    def ask(message, **more):
        task = Task(
            message=message,
            question=message,
            now=services.local_time(),
            language=detect_language(message),
            **more,
        )
        turn = Turn(services.workspace.scope("local"), "thread", open_model(services), events.append)
        return flow.invoke({"task": task}, context=turn)["part"]

    return ask
