"""The seats and doors of the built-in cars."""

from crumple.kits.vehicle.core import Cabin, SeatPlace, seat_row


def _four_doors(hips_y: float, front_z: float, rear_z: float, rear_entry_z: float) -> Cabin:
    front = seat_row("F", (0.34, hips_y, front_z), (1.4, 0.0, 0.25), "F")
    rear = seat_row("R", (0.34, hips_y, rear_z), (1.4, 0.0, rear_entry_z), "R")
    return Cabin(seats=front + rear, size=(1.8, 1.5, 4.2))


SALOON = _four_doors(0.56, 0.03, -0.49, -0.74)
CABINS_BY_ASSET = {
    "van": _four_doors(0.76, 0.19, -0.49, -0.58),
    "pickup": _four_doors(0.68, 0.09, -0.36, -0.68),
    "kart": Cabin(
        seats=[SeatPlace(name="Seat_FL", at=(0.0, 0.3, -0.22), entry=(1.1, 0.0, -0.22))],
        size=(1.3, 1.15, 2.2),
    ),
}
