"""Has bots and strategies meet, and shows the grid."""
