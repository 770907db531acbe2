q1.weight: 2/5
q1.mmse: 3.2
