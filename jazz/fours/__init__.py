"""Trading fours: the band's bars, the player's typed answer, and what a musician would say of it."""
