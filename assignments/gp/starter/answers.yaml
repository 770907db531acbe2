# Optional: type the department store's answers here, as decimals or fractions.
store.bayes_1h:
store.map_1h:
store.bayes_2h:
store.map_2h:
