// A Tablić bot to start from. Try it: tablic match bot.go greedy
// tablic.go has the rules, and a site has that file. What you print goes to a log that only you can read.

package main

// Chooses a move. view.Hand and view.Table are sets of cards, and view.Options are your legal moves.
// It ignores what a move leaves for the next player: can you do better? view.Sample() and PlayOut() may help.
func play(view *View) Move {
	best, bestWorth := view.Options[0], -1000
	for _, move := range view.Options {
		worth := -view.Rules.Points[move.Card] // what is laid down may go to an opponent
		if move.Take != 0 {
			won := view.Rules.PointsOf(move.Take | Only(move.Card))
			if move.Take == view.Table {
				won += view.Rules.Sweep
			}
			worth = 100*won + move.Take.Count()
		}
		if worth > bestWorth {
			best, bestWorth = move, worth
		}
	}
	return best
}

func main() {
	RunTablic(play, nil)
}
