"""The Weimar Jazz Database: 456 solos by 78 players."""

LABEL = "Weimar Jazz Database"

LICENCE = """\
The Weimar Jazz Database holds 456 solos by 78 players. It was made by the
Jazzomat Research Project: Klaus Frieler, Martin Pfleiderer, Wolf-Georg Zaddach
and Jakob Abeßer. Middleham reads three of its tables from the R package
jazzodata: https://github.com/klausfrieler/jazzodata

That package is under the MIT licence. The database's own page is reported to
give the Open Database License (ODbL) 1.0:
https://opendatacommons.org/licenses/odbl/1-0/
To keep to both, credit its makers, and share any database that you derive from
it on the same terms. Middleham's records quote its notes, so treat them that
way too.
"""
