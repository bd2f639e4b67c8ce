"""A workbook's value as its number format shows it (ECMA-376, part 1, section 18.8.31).

Codes and dates are written as on screen. Quantities stay plain numbers and lose no digit, so
currencies, units, percent signs, thousands separators and rounding are not applied.
"""

import calendar
import re
from datetime import date, datetime, time
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

_DIGITS = ("0", "#", "?")
_TOKEN = re.compile(r'"[^"]*"|\[[^\]]*\]|[\\_*].|am/pm|y+|m+|d+|h+|s+|.', re.IGNORECASE)
# What these show depends on the reader's country.
_LOCAL_DATE = re.compile(r"mm-dd-yy$|m/d/yy h:mm$|\[\$-(F[48]00|x-sys)", re.IGNORECASE)


class _NumberFormat(NamedTuple):
    whole: tuple[str, ...]
    """The tokens before the decimal point."""
    decimals: int
    suffix: str


def shown(value: object, number_format: str) -> str:
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int | float):
        return _number(value, _parsed(number_format))
    if isinstance(value, date | time):
        return _moment(value, number_format)
    return str(value)


def _tokens(number_format: str) -> list[str]:
    """Of the first section, without colours, conditions and padding."""
    tokens = _TOKEN.findall(number_format)
    return [token for token in tokens[: [*tokens, ";"].index(";")] if token[0] not in "[_*"]


def _literal(token: str) -> str:
    return token[1:-1] if token[0] == '"' else token.removeprefix("\\")


@lru_cache(maxsize=1024)
def _parsed(number_format: str) -> _NumberFormat:
    tokens = _tokens(number_format)
    places = [place for place, token in enumerate(tokens) if token in _DIGITS]
    if not places or not {"%", "E", "e", "/"}.isdisjoint(tokens):
        return _NumberFormat(("0",), 0, "")
    tokens, suffix = tokens[: places[-1] + 1], "".join(map(_literal, tokens[places[-1] + 1 :]))
    point = [*tokens, "."].index(".")
    whole, decimals = tokens[:point], tokens[point:].count("0")
    prefix = "".join(map(_literal, tokens[: places[0]]))
    is_code = "," not in tokens and (
        whole.count("0") > 1
        or not set(whole[places[0] :]) <= set(_DIGITS)
        or (not decimals and re.fullmatch(r"[A-Za-z]+[-:_]?|#", prefix))
    )
    if is_code:
        return _NumberFormat(tuple(whole), decimals, suffix)
    return _NumberFormat(("0",), decimals, "")


def _number(value: float, form: _NumberFormat) -> str:
    # A spreadsheet shows 15 digits, which hides the noise of binary fractions.
    exact = Decimal(abs(value) if isinstance(value, int) else f"{abs(value):.15g}")
    whole, _, fraction = f"{exact:f}".partition(".")
    digits, places = whole.lstrip("0"), sum(token in _DIGITS for token in form.whole)
    parts = []
    for token in reversed(form.whole):
        if token in _DIGITS:
            places -= 1
            cut = -1 if places else 0  # The first place takes all the digits that are left.
            parts.append(digits[cut:] or "0" * (token == "0"))
            digits = digits[:cut]
        else:
            parts.append(_literal(token))
    fraction = fraction.ljust(form.decimals, "0")
    sign, point = "-" * (value < 0), "." * bool(fraction)
    return "".join([sign, digits, *reversed(parts), point, fraction, form.suffix])


def _moment(value: date | time, number_format: str) -> str:
    if isinstance(value, time):
        moment = datetime.combine(date(1900, 1, 1), value)
    else:
        moment = value if isinstance(value, datetime) else datetime.combine(value, time())
    tokens = _tokens(number_format)
    codes = [token.lower() for token in tokens]
    if _LOCAL_DATE.match(number_format) or number_format == "General" or "0" in codes:
        return str(value).removesuffix(" 00:00:00")
    hour = (moment.hour % 12 or 12) if "am/pm" in codes else moment.hour
    numbers = {"m": moment.month, "d": moment.day, "h": hour, "s": moment.second}
    names = {"m": calendar.month_name[moment.month], "d": calendar.day_name[moment.weekday()]}
    fields = [place for place, code in enumerate(codes) if code[0] in "ymdhs"]
    parts = list(map(_literal, tokens))
    order = "".join(codes[place][0] for place in fields)
    for number, place in enumerate(fields):
        kind, width = order[number], len(codes[place])
        if kind == "y":
            parts[place] = f"{moment.year:04}"[0 if width > 2 else 2 :]
        elif width > 2 and kind in names:
            parts[place] = names[kind][: {3: 3, 5: 1}.get(width)]
        else:
            # After hours or before seconds, "m" means minutes.
            is_minute = kind == "m" and (
                order[:number].endswith("h") or order[number + 1 :].startswith("s")
            )
            parts[place] = f"{moment.minute if is_minute else numbers[kind]:0{width}}"
    if "am/pm" in codes:
        parts[codes.index("am/pm")] = "AM" if moment.hour < 12 else "PM"
    return "".join(parts)
