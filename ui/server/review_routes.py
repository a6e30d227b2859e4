"""The routes of review tables."""

from fastapi import APIRouter, Response
from pydantic import BaseModel, ConfigDict, Field

from tools.reviews.store import MOST_ROWS
from tools.reviews.table import Cost, Review, ReviewSummary
from ui.server.routes import Caller

router = APIRouter()
EXCEL = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


class Addition(BaseModel):
    model_config = ConfigDict(extra="forbid")

    columns: list[str] = []
    sources: list[str] = Field([], max_length=MOST_ROWS)


class NewReview(Addition):
    collection: str | None = None


@router.get("/reviews")
def list_reviews(legajo: Caller) -> list[ReviewSummary]:
    return legajo.reviews.list()


@router.post("/reviews")
def create_review(legajo: Caller, asked: NewReview) -> Review:
    return legajo.reviews.get(legajo.reviews.create(asked.columns, asked.collection, asked.sources))


@router.get("/reviews/{review}")
def get_review(legajo: Caller, review: str) -> Review:
    return legajo.reviews.get(review)


@router.patch("/reviews/{review}")
def add_to_review(legajo: Caller, review: str, asked: Addition) -> Review:
    legajo.reviews.add(review, asked.columns, asked.sources)
    return legajo.reviews.get(review)


@router.get("/reviews/{review}/cost")
def review_cost(legajo: Caller, review: str) -> Cost:
    return legajo.reviews.cost(review)


@router.post("/reviews/{review}/fill")
def fill_review(legajo: Caller, review: str) -> Review:
    """Answers when it ends. Meanwhile `GET /reviews` shows how far it is."""
    return legajo.reviews.fill(review)


@router.post("/reviews/{review}/stop")
def stop_review(legajo: Caller, review: str) -> dict[str, bool]:
    return {"stopped": legajo.reviews.stop(review)}


@router.get("/reviews/{review}/export")
def export_review(legajo: Caller, review: str) -> Response:
    name, data = legajo.reviews.export(review)
    return Response(data, headers={"Content-Disposition": f'attachment; filename="{name}"'}, media_type=EXCEL)


@router.delete("/reviews/{review}", status_code=204)
def delete_review(legajo: Caller, review: str, column: str | None = None) -> None:
    if column is None:
        legajo.reviews.delete(review)
    else:
        legajo.reviews.remove_column(review, column)
