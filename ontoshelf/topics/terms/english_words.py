"""English words whose part in a phrase the lexicon's tags do not tell."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# These stand between subjects, never inside one.
_QUALIFIERS = """
able additional available basic big brief certain chief clear common complete comprehensive
considerable current detailed different difficult due earlier early easy entire essential excellent
extensive famous few final first following former fourth full fundamental good great huge important
key known large last late later latest latter leading likely little long main major many modern
necessary new next notable novel numerous old original overall particular popular possible practical
present previous principal prominent recent related relevant same second selected several short
significant similar simple single small so-called specific subsequent successful such third total
true typical unique up-to-date useful usual valuable various vast well-known whole wide
"""
_VERBS = """
according addresses aims based becoming being called concerning consisting containing covering
covers deals describing discussing examining featuring focusing giving having highlights including
involving making named offering offers presenting presents providing ranging regarding resulting
reviews showing taking used using
"""
_FRAMES = """
advances appendix approaches aspect aspects author authors bibliography book books chapter chapters
conclusion conclusions contents edition editions editor editors essays etc example examples guide
handbook introduction isbn issue issues kind kinds lot lots overview part parts preface proceedings
reader readers section sections textbook today topic topics type types variety volume volumes way
ways
"""
BREAKERS = _words(_QUALIFIERS + _VERBS + _FRAMES)

# These can be part of a subject's name, but are no subject alone or with one another.
GENERIC = _words("""
ability account activity addition advantage amount analysis application approach area article
attempt attention background basis beginning benefit case category cause centre center century
challenge change characteristic class collection combination component concept condition consequence
context contribution country course data day decade definition degree description design detail
development difference discipline discussion effect effort element emphasis end event evidence
experience expert fact factor feature field figure focus form foundation framework function future
general goal graduate group high idea impact importance increase individual influence information
insight instance interest international item knowledge lack level life line link list location low
majority material matter meaning measure member method methodology model month name nature need
note number object opportunity order origin page paper people percent period person perspective
place point position potential practice practitioner presence principle problem process product
professional project property purpose quality question range rate reason reference region relation
relationship report research researcher resource result review role scale scholar scientific scope
sense series set side situation size solution source special specialist stage standard state step
strategy structure student study subject success survey system task technique term text theme
theoretical theory thing time tool trend understanding unit use value version view week word work
world year
""")

FIELD_ENDINGS = tuple(
    _words("ology ics science theory engineering ography onomy ism ometry chemistry studies law")
)

# Plurals that no rule finds, and words that only look like plurals.
SINGULARS = {
    "analyses": "analysis",
    "arms": "arms",
    "children": "child",
    "goods": "goods",
    "humanities": "humanities",
    "matrices": "matrix",
    "men": "man",
    "news": "news",
    "series": "series",
    "species": "species",
    "women": "woman",
}
