"""What modellers call things, in the languages and conventions that public models use."""

import re
import unicodedata
from functools import lru_cache
from itertools import pairwise


def _any_of(text: str) -> frozenset[str]:
    return frozenset(text.split())


WHEEL = _any_of(
    "wheel whl tyre tire rim hubcap rad rader reifen felge vorderrad hinterrad roue pneu jante rueda llanta "
    "neumatico ruota ruote gomma roda wiel hjul kolo koleso колесо колеса шина タイヤ 車輪 车轮 轮胎 바퀴"
)
STEERING = _any_of("steering steer steeringwheel lenkrad volant volante stuur руль ハンドル 方向盘")
NOT_ROAD_WHEEL = _any_of(
    "spare reserve ersatz secours repuesto scorta estepe запаска arch well fender guard house fifth"
)
DOOR = _any_of("door tur tuer porte portiere puerta porta portiera deur dorr drzwi дверь ドア 车门")
SEAT = _any_of("seat sitz siege asiento sedile assento stoel сиденье シート 座椅")
ENTRY = _any_of("entry entrance enter einstieg entree entrada ingresso вход")
DRIVER = _any_of("driver pilot fahrer conducteur conductor")
GLASS = _any_of(
    "glass window windscreen windshield glas scheibe fenster vitre verre vidrio cristal ventana vetro vidro "
    "стекло ガラス 玻璃"
)
HEADLIGHT = _any_of("headlight headlamp scheinwerfer phare faro farol фара")
TAILLIGHT = _any_of("taillight taillamp brakelight rearlight stoplight rucklicht")
LIGHT = HEADLIGHT | TAILLIGHT | _any_of("light lamp licht feu luz luce ライト 车灯")
COLOUR_WORDS = _any_of("grey gray blue green red brown yellow metal wood")
"""Beside these, "light" is a colour."""
BONNET = _any_of("bonnet hood motorhaube haube capot capo cofano капот")
BOOT = _any_of("boot trunk tailgate kofferraum heckklappe coffre maletero багажник")
BUMPER = _any_of("bumper stossstange parechoc parachoque paraurti бампер")
FRONT = HEADLIGHT | _any_of(
    "front fl fr lf rf vorn vorne vl vr vorderrad avant av avg avd delantera delantero anteriore dianteira "
    "voor fram переднее grille windscreen windshield"
)
REAR = TAILLIGHT | _any_of(
    "rear back rl rr lr bl br hinten hl hr hinterrad arriere ar arg ard trasera trasero posteriore traseira "
    "achter bak заднее tail exhaust spoiler rudder"
)
COLLIDER = _any_of("collider collision col colonly convcolonly ucx ubx usp ucp hitbox physics proxy")
BACKDROP = _any_of("ground floor shadow backdrop plane boden sol suelo")
VEHICLE = _any_of(
    "car truck van minivan bus sedan saloon coupe suv taxi pickup lorry trailer tractor jeep ambulance "
    "police hatchback vehicle auto voiture coche"
)
PART = (
    WHEEL | DOOR | SEAT | GLASS | LIGHT | BONNET | BOOT | BUMPER
    | _any_of("body chassis interior frame paint trim chrome underside roof details shell")
)  # fmt: skip
PROPELLER = _any_of("propeller prop rotor helice elica")
WING = _any_of("aileron elevator fuselage")

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[^\W\d_A-Za-z]+")
_COMPOUND = re.compile(r"(front|rear|back|spare|steering)?(wheel|tyre|tire|door)s?([fr][lr]|[lr]f|b[lr])?")
_LOWER_LOD = re.compile(r"lod[ _]?0*[1-9]", re.IGNORECASE)


@lru_cache(maxsize=4096)
def words(name: str) -> frozenset[str]:
    """`FrontTyres_L.001` has front, tyres, tyre and l."""
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", name.replace("ß", "ss")))
    found = [word.lower() for word in _WORD.findall(unicodedata.normalize("NFC", plain))]
    glued = [
        part for word in found if (match := _COMPOUND.fullmatch(word)) for part in match.groups() if part
    ]
    pairs = [one + other for one, other in pairwise(found) if len(one) > 2]
    return frozenset(form for word in (*found, *glued, *pairs) for form in (word, word.removesuffix("s")))


def is_lower_lod(name: str) -> bool:
    return bool(_LOWER_LOD.search(name))
