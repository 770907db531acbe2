store.bayes_1h: 44/3
store.map_1h: 14
store.bayes_2h: 29.33
store.map_2h: 28
