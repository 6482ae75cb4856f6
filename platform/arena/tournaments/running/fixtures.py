"""Makes a tournament's fixtures, and decides them by their matches or by forfeit."""

from collections.abc import Collection, Iterable

from django.db.models import Q

from arena.matches.batches.planner import usual_queue_length
from arena.matches.models import Match
from arena.tournaments import phrases
from arena.tournaments.models import Entry, Fixture, Meeting, Tournament, meetings_in
from arena.tournaments.running.ending import recall_matches
from arena.tournaments.selectors.results import plain_fixtures
from arena.tournaments.services.locking import Snapshot, note_change
from arena.tournaments.services.notices import log, notify_owners
from tablic.tournament import fixture as pure
from tablic.tournament.pairing import group_round, group_rounds, knockout
from tablic.tournament.standings import qualifiers, struck_out


def collect_results(tournament: Tournament) -> None:
    played = tournament.fixtures.filter(decided_at=None, match__status=Match.Status.FINISHED)
    for fixture in played.select_related("match"):
        assert fixture.match
        rows = fixture.match.participants.values_list("wins", "faults", "points")
        scores = [pure.Score(*row) for row in rows]
        if fixture.part == pure.Part.GROUP:
            fixture.decide(pure.group_outcome(scores))
        else:
            higher = fixture.plain.higher_seed(tournament.knockout_order)
            extended = fixture.match.extra_deals_played > 0
            fixture.decide(pure.knockout_outcome(scores, higher, extra_deals=extended))
        fixture.save()
        note_change(tournament)


def absent_entrants(tournament: Tournament) -> set[int]:
    """Returns the entrants who have left. It first disqualifies those whom the league has disqualified."""
    gone = tournament.entries.filter(~Q(state=Entry.State.ENTERED) | Q(bot__disqualified=True))
    entries = list(gone.exclude(seeding_rank=None).select_related("bot"))
    for entry in entries:
        if entry.bot.disqualified and entry.state != Entry.State.DISQUALIFIED:
            entry.put_out(Entry.State.DISQUALIFIED)
            text = phrases.DISQUALIFIED_FROM_LEAGUE(bot=entry.name)
            log(tournament, text, entry.bot.disqualified_by, bot=entry.bot)
            notify_owners(tournament, [(entry.bot, text)], lasting=True)
    return {entry.seeding_rank for entry in entries if entry.seeding_rank}


def forfeit_for_absent(tournament: Tournament, absent: set[int]) -> None:
    for fixture in tournament.fixtures.filter(decided_at=None) if absent else ():
        if absent.intersection(fixture.entrants):
            recall_matches(Fixture.objects.filter(pk=fixture.pk))
            fixture.decide(fixture.plain.forfeited_by(absent).outcome)
            fixture.save(update_fields=["places", "reason", "decided_at"])
            note_change(tournament)


def needs_pairing(tournament: Tournament, rounds: int) -> bool:
    """Whether the group's next round, or the knockout's seeding, can be made now."""
    plan, undecided = tournament.plan, tournament.fixtures.filter(decided_at=None)
    if tournament.rounds_paired == rounds:
        return tournament.knockout_order is None and plan.knockout_size > 0 and not undecided.exists()
    if plan.system.pairs_by_results:
        return not undecided.exists()
    # Rounds that don't depend on each other overlap, and are paired as the queue needs them.
    return undecided.filter(match=None).count() < usual_queue_length()


def pair(snapshot: Snapshot) -> None:
    """Computes and stores the group's next round, or after its last the knockout's seeding."""
    plan, number = snapshot.tournament.plan, snapshot.tournament.rounds_paired + 1
    gone = snapshot.tournament.entries.exclude(state=Entry.State.ENTERED)
    absent = {entry.seeding_rank for entry in gone if entry.seeding_rank}
    if number > group_rounds(plan):
        order = qualifiers(plan, _group_so_far(snapshot.tournament), absent)
        with snapshot.locked() as tournament:
            tournament.knockout_order = order
            tournament.save(update_fields=["knockout_order"])
            note_change(tournament)
        return
    earlier = _group_so_far(snapshot.tournament) if plan.system.pairs_by_results else []
    fixtures = group_round(plan, number, earlier, absent)
    with snapshot.locked() as tournament:
        tournament.rounds_paired = number
        tournament.save(update_fields=["rounds_paired"])
        _store(tournament, fixtures, absent)


def fill_bracket(tournament: Tournament, rounds: int, absent: set[int]) -> bool:
    """Stores the knockout's fixtures whose entrants have become known. False if there are none."""
    if tournament.knockout_order is None:
        return False
    stored = plain_fixtures(tournament.fixtures.filter(round__gt=rounds))
    known = {fixture.key for fixture in stored}
    slots = knockout(tournament.plan, tournament.knockout_order, stored)
    new = [slot.fixture for slot in slots if slot.fixture and slot.fixture.key not in known]
    _store(tournament, new, absent)
    return bool(new)


def _group_so_far(tournament: Tournament) -> list[pure.Fixture]:
    struck = tournament.entries.filter(state=Entry.State.DISQUALIFIED)
    return struck_out(
        plain_fixtures(tournament.fixtures.all()), {each.seeding_rank for each in struck if each.seeding_rank}
    )


def _store(tournament: Tournament, fixtures: Iterable[pure.Fixture], absent: Collection[int]) -> None:
    rows = []
    for each in fixtures:
        row = Fixture(
            tournament=tournament,
            part=each.part,
            round=each.round,
            number=each.number,
            entrants=each.entrants,
        )
        forfeits = each.outcome is None and any(entrant in absent for entrant in each.entrants)
        row.decide(each.forfeited_by(absent).outcome if forfeits else each.outcome)
        rows.append(row)
    if Fixture.objects.bulk_create(rows):
        Meeting.objects.bulk_create(meetings_in(tournament, rows))
        note_change(tournament)
