# Stands in for an agent: prints this turn's saved reply from the named folder under replies/.
cat > /dev/null
cat "${0%/*}/replies/$1/$DRAFTHOUSE_ROLE-$DRAFTHOUSE_ROUND.md"
