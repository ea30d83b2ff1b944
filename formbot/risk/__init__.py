"""Early warning: last year's gradebook in, this year's risks out."""
