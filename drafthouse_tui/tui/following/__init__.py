"""Makes the Spec pane follow the debate, as the replies stream."""
