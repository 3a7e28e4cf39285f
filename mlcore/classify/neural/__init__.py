"""What the models that train in torch share. Nothing outside them imports this."""
