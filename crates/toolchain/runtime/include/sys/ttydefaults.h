#ifndef _SYS_TTYDEFAULTS_H
#define _SYS_TTYDEFAULTS_H

/* The keys that a new terminal gives a meaning. */

#define CTRL(letter) ((letter) & 037)
#define CEOF CTRL('d')
#define CERASE 0177
#define CINTR CTRL('c')
#define CKILL CTRL('u')
#define CQUIT 034
#define CSUSP CTRL('z')
#define CSTART CTRL('q')
#define CSTOP CTRL('s')
#define CLNEXT CTRL('v')
#define CDISCARD CTRL('o')
#define CWERASE CTRL('w')
#define CREPRINT CTRL('r')

#endif
