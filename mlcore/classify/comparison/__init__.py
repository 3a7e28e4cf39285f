"""Do crowd lexicons classify as well as learnt features? After Tsapatsoulis and Djouvas (2019)."""
