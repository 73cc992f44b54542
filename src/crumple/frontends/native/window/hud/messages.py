"""HUD messages: the banner, the kill feed, alerts, the prompt and notices."""

import math

from crumple.frontends.native.window.canvas import ACCENT, BAD, BOOST, FAIR, GOOD, WHITE, Canvas, Colour
from crumple.frontends.native.window.hud.gauges import VITALS_HEIGHT, part_ink
from crumple.frontends.native.window.hud.hints import draw_keys
from crumple.frontends.native.window.hud.standings import EDGE
from crumple.frontends.native.window.session import Session
from crumple.frontends.native.window.wording import breakage, ordinal, words
from crumple.kits.play.knockout import Standing

Banner = tuple[Colour, str, str]
"""Its colour, title and detail."""

_GO_S, _NEWS_S, _BREAKAGE_S, _FEED_S = 0.9, 2.0, 4.0, 6.0
_CAUSE_S = 5.0
"""Long enough to read the cause of a knockout."""
_MOST_BREAKAGES, _MOST_FEED = 3, 4
_STALL_WARNING_S = 6
_REACTIONS = {"burst_tyre": "Blowout! Hold on"}


class Messages:
    """Lasts for one game. It detects changes by comparing each frame with the one before."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._phase, self._standings, self._conditions = session.phase, session.standings, session.conditions
        self._bag = session.variable("inventory.bag")
        self._news: tuple[float, Banner] | None = None
        self._feed: list[tuple[float, str, Colour]] = []
        self._breakages: list[tuple[float, str, Colour]] = []

    def gather(self, subject: str) -> None:
        session, now = self._session, self._session.now
        if session.news is None:
            return
        if self._phase == "countdown" and session.phase == "playing":
            self._news = now + _GO_S, (ACCENT, "GO!", "")
        self._gather_knockouts(subject)
        before, after = self._conditions.get(subject), session.conditions.get(subject)
        if before and after and after.stage != "wrecked":
            self._breakages += [
                (now + _BREAKAGE_S, breakage(node, state), part_ink(state))
                for node, state in after.parts.items()
                if before.parts.get(node) != state
            ]
        for refusal in session.news.refusals:
            if refusal.person == session.status.player:
                session.notify(refusal.text)
        bag = session.variable("inventory.bag")
        if isinstance(bag, dict) and isinstance(self._bag, dict) and "garage" not in session.panels:
            for name, count in bag.items():
                if (more := count - self._bag.get(name, 0)) > 0:
                    session.notify(f"+{more} {name} ({count})")
        self._phase, self._standings, self._conditions = session.phase, session.standings, session.conditions
        self._bag = bag
        self._feed = [line for line in self._feed[-_MOST_FEED:] if line[0] > now]
        self._breakages = [line for line in self._breakages[-_MOST_BREAKAGES:] if line[0] > now]

    def _gather_knockouts(self, subject: str) -> None:
        session, now = self._session, self._session.now
        pairs = [(self._standings.get(row.entity, row), row) for row in session.standings.values()]
        victims = [row for was, row in pairs if row.lives < was.lives]
        scorers = [row.entity for was, row in pairs if row.wrecks > was.wrecks]
        for victim in victims:
            others = [one for one in scorers if one != victim.entity]
            by = others[0] if len(others) == 1 else None
            name = session.name_of(victim.entity)
            line = f"{session.name_of(by)} took out {name}" if by else f"{name} lost a life"
            self._feed.append((now + _FEED_S, line, ACCENT if subject in (by, victim.entity) else WHITE))
            if victim.entity == subject:
                self._news = now + (_CAUSE_S if victim.out else _NEWS_S), self._fate(victim)
            elif by == subject:
                self._news = now + _NEWS_S, (GOOD, "TAKEDOWN!", name)

    def _fate(self, victim: Standing) -> Banner:
        cause = self._cause(victim.entity)
        if victim.out:
            return BAD, "KNOCKED OUT", f"{cause}Finished {ordinal(victim.place)}"
        title = "WRECKED" if self._session.stage_of(victim.entity) == "wrecked" else "RING OUT"
        return BAD, title, f"{cause}{victim.lives} {'life' if victim.lives == 1 else 'lives'} left"

    def _cause(self, vehicle: str) -> str:
        """Why it is a wreck, as the start of a line."""
        condition = self._session.conditions.get(vehicle)
        return f"{condition.cause}. " if condition and condition.cause else ""

    def draw(self, canvas: Canvas, subject: str) -> None:
        for index, (_, text, colour) in enumerate(self._feed):
            canvas.plate(canvas.width - EDGE, 226 + 29 * index, text, 15, colour, "right")
        alerts = [line[1:] for line in self._breakages] + self._troubles(subject)
        for index, (text, colour) in enumerate(reversed(alerts)):
            canvas.plate(EDGE, canvas.height - EDGE - VITALS_HEIGHT - 22 - 30 * index, text, 16, colour)
        if banner := self._banner(subject):
            colour, title, detail = banner
            size = 120 if len(title) <= 3 else 64 if len(title) <= 20 else 34
            y = 0.26 * canvas.height
            lines = canvas.text(canvas.width / 2, y, title, size, colour, "centre", 0.55 * canvas.width)
            if detail:
                canvas.plate(canvas.width / 2, y + size * (lines - 0.5) + 18, detail, 18, align="centre")
        self._draw_prompt(canvas)

    def _draw_prompt(self, canvas: Canvas) -> None:
        person, prompt = self._session.person, self._session.variable("interaction.prompt")
        if person and person.health == 0:
            draw_keys(canvas, 0.74 * canvas.height, "walk", [("You died. Start again", ["recover"])], 21)
        elif person and not person.phase and prompt:
            draw_keys(canvas, 0.74 * canvas.height, "walk", [(str(prompt), ["interaction.use+"])], 21)
        elif person and not (person.vehicle or person.phase) and (lost := self._session.status.recoverable):
            draw_keys(canvas, 0.74 * canvas.height, "walk", [(f"Get your {lost} back", ["recover"])], 21)

    def _troubles(self, subject: str) -> list[tuple[str, Colour]]:
        session = self._session
        if subject != session.status.vehicle:
            return []
        lines = [(words(str(one)), BAD) for one in session.variable("vehicle.hazards") or ()]
        reactions = [one for one in session.variable("vehicle.reactions") or () if one != "driver_failure"]
        lines += [(_REACTIONS.get(one, words(one)), BOOST) for one in reactions]
        if session.variable("vehicle.driverFailed"):
            lines.append(("The driver has failed", BAD))
            lines += [("Backspace to drive again", BOOST)] if session.roaming else []
        if (stall := session.number("knockout.stallLeft")) is not None and stall <= _STALL_WARNING_S:
            lines.append((f"Counted out in {math.ceil(stall)}", BAD))
        if (tow := session.number("sites.towIn")) is not None:
            lines.append((f"Tow to the repair bay in {math.ceil(tow)}", BOOST))
        if bill := session.variable("garage.bill"):
            lines.append((str(bill), ACCENT))
        return lines

    def _banner(self, subject: str) -> Banner | None:
        session = self._session
        if session.status.paused:
            return WHITE, "PAUSED", "Press P to go on"
        if session.phase == "finished":
            return None
        if session.phase == "countdown":
            count = max(1, math.ceil(session.number("knockout.countdown") or 0))
            return ACCENT, str(count), session.scene.description
        if told := session.variable("rules.ownMessage") or session.variable("rules.message"):
            return WHITE, str(told), ""
        if self._news and session.now < self._news[0]:
            return self._news[1]
        if subject != session.status.vehicle or session.is_out(subject):
            return None
        if session.stage_of(subject) == "wrecked":
            roaming = "Backspace to repair it, or F for another vehicle"
            next_step = roaming if session.roaming else "Respawning" if session.standings else ""
            return BAD, "WRECKED", f"{self._cause(subject)}{next_step}".strip()
        if session.variable("zone.outside") is True:
            return FAIR, "GET BACK IN THE RING", ""
        return (FAIR, "ON FIRE", "") if session.stage_of(subject) == "burning" else None


def draw_notices(canvas: Canvas, session: Session, dismissed: str | None = None) -> None:
    """Drawn over the screens too, since they give feedback on actions taken there."""
    status, middle = session.status, canvas.width / 2
    if text := session.notice or (status.preparing and f"Preparing {status.preparing}"):
        canvas.plate(middle, canvas.height - 78, text, 19, ACCENT, "centre")
    if status.problem and status.problem != dismissed:
        problem = f"Your last save was not loaded. {' '.join(status.problem.split())} (Esc closes this.)"
        lines = canvas.text(middle, 112, problem, 17, WHITE, "centre", 600)
        canvas.box(middle - 316, 94, 632, 17 + 19.5 * lines, (0.5, 0.08, 0.06, 0.94), 8)
