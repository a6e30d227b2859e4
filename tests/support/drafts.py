"""A dispute with a mail from the other side and one from the client, and a second matter beside it."""

from tests.support.files import email

LETTER = (
    '<draft subject="Olmedo rent">Dear Mr Ortega,\n\nThe rent is 900 euros a month [rent is 900].\n\n'
    "We look forward to your prompt reply.\n\nYours,</draft>"
)


def add_matters(legajo):
    """Returns the sources' ids."""
    offer = email(
        "We offer 30,000 euros to settle the Olmedo dispute.",
        sender="Luis Ortega <luis@other.example>",
        to="Eva Reed <eva@firm.example>",
        subject="RE: Settlement",
        date="Mon, 03 Mar 2025 10:00:00 +0000",
        message_id="<offer@other.example>",
        references="<first@firm.example>",
    )
    floor = email(
        "Between us, the lowest we would take is 41,500 euros.",
        sender="Marta Gil <marta@client.example>",
        to="Eva Reed <eva@firm.example>",
        subject="Our position",
        date="Tue, 04 Mar 2025 10:00:00 +0000",
        message_id="<floor@client.example>",
    )
    files = {
        "lease": ("lease.md", b"# Olmedo lease\n\nThe rent is 900 euros a month.", "olmedo"),
        "offer": ("offer.eml", offer, "olmedo"),
        "floor": ("floor.eml", floor, "olmedo"),
        "other": ("shop.md", b"# Shop\n\nThe shop is let by Zabaleta for 640 euros.", "quiroga"),
    }
    return {name: legajo.sources.upload(*file).sources[0] for name, file in files.items()}
