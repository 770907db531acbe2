function rounded = numgrade_round(values, digits)
  % Round VALUES to DIGITS decimals.
  rounded = round(values * 10 ^ digits) / 10 ^ digits;
end
