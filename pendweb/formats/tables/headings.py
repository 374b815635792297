"""What a column's heading says: whose it is, which quantity it holds, and in what unit."""

import re
import unicodedata
from dataclasses import dataclass
from typing import Literal

from pendweb.formats.tables.units import GRAM, PIXEL, Dimension, Unit, simplified, unit_named

Role = Literal[
    "uncertainty", "spin", "acceleration", "velocity", "magnitude", "period", "amplitude", "length", "mass",
    "swings", "time", "frame", "angle", "x", "y", "z", "axis", "position", "radius", "trial", "unknown",
    "start", "ignored",  # only the user gives these two
]  # fmt: skip

# The first role with a matching word wins, so "X Velocity" is a velocity and "period error" an uncertainty.
ROLE_WORDS: dict[Role, str] = {
    "uncertainty": r"unc\w*|[ltxy]?err\w*|incert\w*|\w*fehler|unsicherheit|sigma|std\w*|sd|sem|[δσ][ltxyθ]?"
    r"|[du][lt]|d[xy]|delta|±",
    "magnitude": r"abs|absolut\w*|magnitude|betrag|total acceleration",
    "spin": r"ω\w?|omega|gyr\w*|gy [xyz]|rotation [xyz]|angular (velocity|speed)|veloci\w+ angular"
    r"|winkelgeschw\w+|w[xyz]"
    r"|(θ|theta|angle) ?(dot|rate)",
    "acceleration": r"acc\w*|acel\w*|\w*beschleunigung|ac? ?[xyz]|g ?f[xyz]|α",
    "velocity": r"vel\w*|speed|vitesse|geschw\w*|[vp][xy]|v|θ[vap]",
    "period": r"period\w*|schwingungsdauer|trillingstijd",
    "amplitude": r"amplitud\w*|ampiezza",
    "length": r"l|len|length\w*|comprimento|longitud|largo|longueur|\w*lange|\w*laenge|lunghezza|lengte",
    "mass": r"mass[ae]?$|masa$|^m$|^mass of|weight",
    "time": r"t|times?|timestamp|tempos?|tiempos?|temps|duree|zeit|tijd|czas|время|时间|時間|seconds|millis|micros",
    "swings": r"^n$|swings|oscillations|oscila\w+|cycles|schwingungen",
    "frame": r"frames?|step|index|sample|quadro|cuadro|fotograma|bild",
    "angle": r"θr?|thetar?|φ|phi|angles?|angulo|angolo|winkel|hoek|угол|角度|degrees|radians"
    r"|angular (position|displacement)",
    "x": r"(pixel|pos)?x(pos)?|horizontal",
    "y": r"(pixel|pos)?y(pos)?|vertical",
    "z": r"(pos)?z(pos)?",
    "position": r"posi[tcz]\w+|dista\w+|displacement|desl\w+|despl\w+|auslenkung|abstand",
    "radius": r"^r$|radius",
    "trial": r"trials?|runs?|piece|try|attempt|ensaio|tentativa|medi[dc]\w+|intento|essai|versuch|messung",
}
ROLE_PATTERNS = {role: re.compile(rf"(?<!\w)({words})(?!\w)") for role, words in ROLE_WORDS.items()}
ROLE_OF_DIMENSION: dict[Dimension, Role] = {
    "time": "time",
    "angle": "angle",
    "frames": "frame",
    "acceleration": "acceleration",
    "spin": "spin",
}

# Scripts write their headings as a comment, but the sign of "% error" belongs to it.
COMMENT_SIGNS = re.compile(r"^(?!% ?(err|unc|inc|dif|dev))[#% ]+", re.IGNORECASE)
FUNCTION_OF_IT = re.compile(r"\^|(?<![a-z])(?i:sine?|cos|cosine|tan)(?![a-z])")
BRACKETS = re.compile(r"[(\[]([^()\[\]]*)[)\]]")
UNIT_AT_END = re.compile(r"(?:\s+(?:in|en|em)\s+|\s*[/_,]\s*|\s+|(?=°))(?=(\S+)$)")
OWNER_PATTERNS = (
    re.compile(r"(?P<name>.+?)\s+(?P<owner>\w+ ?#\d+)"),  # PASCO: Angle (rad) Run #1
    re.compile(r"(?P<owner>[^:(]+):\s*(?P<name>.+)"),  # Vernier: Data Set 1:Time(s)
    re.compile(r"(?P<owner>.+?)(?:/0)?/(?P<name>[XYxy])"),  # Kinovea: bob/0/X
    re.compile(r"(?P<name>\w+)_\{(?P<owner>.+)\}"),  # Tracker: x_{mass A}
)
# Headings can be whole sentences, but what they name comes first.
LONGEST_HEADING = 200


@dataclass(frozen=True)
class Heading:
    """`text` is as written and `name` is what remains without the unit and the owner: an object or a run."""

    text: str = ""
    name: str = ""
    owner: str = ""
    unit: Unit | None = None
    role: Role = "unknown"


def read_heading(text: str, unit_below: Unit | None = None) -> Heading:
    """Understand a heading. A row of units, or the cells themselves, may give its unit."""
    text = unicodedata.normalize("NFKC", _unscrambled(text[:LONGEST_HEADING]).replace("²", "^2"))
    text = " ".join(COMMENT_SIGNS.sub("", text).split())
    owner, named = _split_owner(text)
    name, unit = _split_unit(named)
    unit = unit_below or unit or (PIXEL if name.lower().startswith("pixel") else None)
    if unit is None and (itself := unit_named(name)) and itself.dimension == "time" and len(name) > 1:
        unit = itself  # "millis" or "ms"
    return Heading(text, name, owner, unit, _role(name, unit))


def _unscrambled(text: str) -> str:
    """A spreadsheet that opens UTF-8 as Windows text saves θ as Î¸. Tracker's θr is ?r where there is no Greek."""
    text = re.sub(r"^[?\ufffd]+(?=r\b|_\{r\})", "θ", text)
    try:
        return text.encode("cp1252").decode()
    except UnicodeError:
        return text


def _split_owner(text: str) -> tuple[str, str]:
    for pattern in OWNER_PATTERNS:
        if match := pattern.fullmatch(text):
            return match["owner"].strip(), match["name"]
    return "", text


def _split_unit(text: str) -> tuple[str, Unit | None]:
    for bracket in BRACKETS.finditer(text):
        if unit := unit_named(bracket[1]):
            return text[: bracket.start()].strip(), unit
    text = BRACKETS.sub("", text).strip()
    for gap in UNIT_AT_END.finditer(text):
        if gap.start() and (unit := unit_named(gap[1].replace("_", "/"))) and not gap[1][0].isdigit():
            if unit == GRAM and _role(text[: gap.start()], None) == "unknown":  # "our g" is no mass
                break
            return text[: gap.start()], unit
    return text, None


def _role(name: str, unit: Unit | None) -> Role:
    if name.endswith(("'", "′")):
        return "uncertainty"
    if name.endswith("/dt"):
        return "velocity"
    words = " ".join(re.findall(r"[^\W\d_]+|±", simplified(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))))
    role: Role = next((role for role, pattern in ROLE_PATTERNS.items() if pattern.search(words)), "unknown")
    if role == "angle" and FUNCTION_OF_IT.search(name):
        return "unknown" if "^" in name or "cos" in name.lower() else "position"
    if unit is None or role in ("uncertainty", "magnitude", "period", "amplitude"):
        return role
    if role in ("x", "y", "z") and unit.dimension in ("mass", "other"):
        return "acceleration" if unit.dimension == "mass" else "axis"  # a sensor's g is no gram
    if unit.dimension == "other" and role in ("time", "angle", "position"):
        return "position" if role == "angle" and unit.symbol in ("counts", "V") else "unknown"
    return ROLE_OF_DIMENSION.get(unit.dimension, role)
