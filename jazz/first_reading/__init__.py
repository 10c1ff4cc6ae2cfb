"""MusicXML as the first release read it, faults and all, for the runs that were begun with it.

Nothing here may be mended: such a run would no longer find its tasks.
"""
