"""Further launches that explain a case: why it failed, and where its time goes."""
