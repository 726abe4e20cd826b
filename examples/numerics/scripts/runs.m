% Each run of cooling is a case.
T0 = 90; k = 0.1; n = 10; cooling
T0 = 65; k = 0.25; n = 4; cooling
