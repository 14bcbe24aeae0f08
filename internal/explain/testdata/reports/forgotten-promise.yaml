# crash: the warehouse keeps reservations in memory, so after a restart the shop counts on one that is gone.
sccheck: 1
roles: {warehouse: 1, shop: 1}
commitments:
  hold: {debtor: warehouse, creditor: shop, if: paid, then: parcel}
moves:
  reserve: {by: warehouse, say: create hold}
  paid: {by: shop, to: warehouse, when: conditional(hold)}
  parcel: {by: warehouse, to: shop, when: active(hold)}
crashes: {warehouse: {forgets: [hold]}}
check: [aligned]
