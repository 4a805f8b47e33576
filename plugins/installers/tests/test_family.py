from deskcheck.testing import FamilyTests


class TestFamily(FamilyTests):
    family = "installers"
    seeds = (1,)
