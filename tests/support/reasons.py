"""Walking an explanation's reasons down to their single features."""


def at_any_depth(reasons):
    return [own for reason in reasons for own in (reason, *at_any_depth(reason.members))]


def single_features(reasons):
    return [own for own in at_any_depth(reasons) if not own.members]
