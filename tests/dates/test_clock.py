import pytest

from tools.language.dates.clock import find_times

# A question mark stands for "morning or afternoon".
CASES = {
    "a las 14:30": "14:30",
    "09:15": "09:15",
    "2.30 pm": "14:30",
    "8:28\xa0p.\xa0m.": "20:28",
    "12 am": "00:00",
    "a las cinco y media de la tarde": "17:30",
    "a las 10 menos cuarto": "09:45?",
    "a las 12 de la noche": "00:00",
    "mañana a las 5": "17:00?",
    "mañana por la mañana a las 7": "07:00",
    "a las 16 h": "16:00",
    "quarter to six in the evening": "17:45",
    "half past 11": "11:30?",
    "evening 6:30": "18:30",
    "seven o'clock in the morning": "07:00",
    "at noon": "12:00",
    "from 2 to 4 pm": "14:00 16:00",
    "de 9 a 11 h": "09:00? 11:00?",
    "from 9:30 to 11:00 am": "09:30? 11:00",
    "3 personas el 12/03/2025": "",
    "at 5 percent": "",
    "a las 3 empresas": "",
    "tardó 4 horas": "",
    "25:70": "",
}


@pytest.mark.parametrize(("text", "expected"), CASES.items())
def test_times_of_day_are_read_and_other_numbers_are_not(text, expected):
    assert " ".join(f"{found.time:%H:%M}{'?' * found.ambiguous}" for found in find_times(text)) == expected
