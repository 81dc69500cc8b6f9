"""Writes the sample's PDF and spreadsheet. Its other files are plain text, and are edited where they are."""

from datetime import datetime

import xlsxwriter
from reportlab.lib import colors
from reportlab.lib.pagesizes import A5
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.platypus import Paragraph, SimpleDocTemplate, Table

from askwell import sample

GUIDE = "Larkfield Museum visitor guide"
TICKETS = [
    ("Ticket", "Museum", "Planetarium", "Annual pass"),
    ("Adult", "£12.00", "£6.50", "£38.00"),
    ("Student", "£8.00", "£4.50", "£24.00"),
    ("Child", "£5.00", "£3.00", "£15.00"),
    ("Family", "£28.00", "£16.00", "£85.00"),
]
WORKSHOPS = [
    ("Workshop", "Day", "Room", "Leader", "Places", "Fee"),
    ("Sourdough baking", "Saturday", "Kitchen", "Marta Oyelaran", 12, 18),
    ("Reading hieroglyphs", "Sunday", "Library", "Idris Penhale", 20, 7),
    ("Punched cards", "Wednesday", "Engine Room", "Wen Castellan", 16, 9),
    ("Polar navigation", "Friday", "Map Room", "Tomas Brandvold", 14, 11),
]


def write_guide() -> None:
    styles = getSampleStyleSheet()
    heading, body = styles["Heading2"], styles["BodyText"]
    ruled = [("GRID", (0, 0), (-1, -1), 0.5, colors.grey), ("FONT", (0, 0), (-1, 0), "Helvetica-Bold")]
    parts = [
        Paragraph(GUIDE, styles["Title"]),
        Paragraph("The museum is open from 10 am to 5 pm, Tuesday to Sunday.", body),
        Paragraph("Ticket prices", heading),
        Table(TICKETS, style=[*ruled, ("ALIGN", (1, 0), (-1, -1), "RIGHT")], hAlign="LEFT"),
        Paragraph("Booking a school visit", heading),
        Paragraph("To book a school visit:", body),
        Paragraph("Choose a weekday at least three weeks ahead.", body, "1."),
        Paragraph("Send the booking form to the front desk.", body, "2."),
        Paragraph("Pay the deposit of £40 within ten days.", body, "3."),
        Paragraph("In the galleries", heading),
        Paragraph("You may take photographs in the galleries, as long as you do not use a flash.", body),
        Paragraph("Food and drink are not allowed. Large bags must be left in the lockers by the entrance.", body),
    ]
    margins = {f"{side}Margin": 40 for side in ("left", "right", "top", "bottom")}
    path = str(sample.FOLDER / "visitor-guide.pdf")
    SimpleDocTemplate(path, pagesize=A5, title=GUIDE, author="", invariant=True, **margins).build(parts)


def write_workshops() -> None:
    with xlsxwriter.Workbook(sample.FOLDER / "workshops.xlsx") as book:
        book.set_properties({"title": "Larkfield Museum workshops", "created": datetime(2025, 3, 3)})
        sheet = book.add_worksheet("Workshops")
        sheet.set_column("A:D", 20)
        sheet.set_column("F:F", 10, book.add_format({"num_format": "£0.00"}))
        sheet.write_row(0, 0, WORKSHOPS[0], book.add_format({"bold": True}))
        for number, workshop in enumerate(WORKSHOPS[1:], 1):
            sheet.write_row(number, 0, workshop)


if __name__ == "__main__":
    write_guide()
    write_workshops()
