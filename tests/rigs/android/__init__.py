"""Android's build tools and a phone, with stand-ins for what cannot run here."""
