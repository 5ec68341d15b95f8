"""What all analyses share: their inputs, how they are run, and the way in and out for data frames."""
