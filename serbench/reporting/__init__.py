"""Tables, figures and sentences, each built once, and rendered for the terminal, the page and the exports."""
