"""What a system is asked to predict: categories, ratings or votes. Nothing here imports pandas, so workers use it."""
