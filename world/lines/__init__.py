"""`lines`: which phrase came next?"""
