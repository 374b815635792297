"""Two links, one hung from the other: how long can their chaos be forecast?"""
